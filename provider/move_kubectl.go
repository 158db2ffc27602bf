package provider

import (
	"encoding/json"
	"fmt"
	"regexp"

	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
	"terraform-provider-kubernetes/payload/yamledit"
)

const kubectlManifest = "kubectl_manifest"

// yamlComment may also match inside a string, so what it leaves is good only as a layout.
var yamlComment = regexp.MustCompile(`(?m)^[ \t]*#.*\n?|[ \t]+#.*`)

// takeKubectl keeps hidden what a kubectl_manifest hid. If that is nothing, it keeps the layout of its text, so that
// the first plan shows only the lines with a placeholder. Comments are left out, since they may hold anything.
func (m manifest) takeKubectl(state []byte) error {
	var source struct {
		Text            string   `json:"yaml_body"`
		SensitiveFields []string `json:"sensitive_fields"`
	}
	if err := json.Unmarshal(state, &source); err != nil {
		return fmt.Errorf("its state cannot be read: %w", err)
	}
	var hidden []any
	for _, path := range source.SensitiveFields {
		hidden = append(hidden, kinds.KubectlPath(path).String())
	}
	if hidden != nil {
		m.Set("sensitive_fields", hidden)
		return nil
	}
	object, err := stream.ReadObject(source.Text)
	if err != nil || kinds.For(kinds.RefOf(object).GroupKind()).Sensitive != nil {
		return nil //nolint:nilerr // The refresh can do without a text.
	}
	layout := yamlComment.ReplaceAllString(source.Text, "")
	if text, err := yamledit.Apply(layout, tree.Replacing(object, intent.MaskedForMove(object, nil))); err == nil {
		m.Set("manifest", text)
	}
	return nil
}
