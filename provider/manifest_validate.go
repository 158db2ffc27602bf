package provider

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/manifest/lint"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
	"terraform-provider-kubernetes/provider/tf"
)

// validate checks what can be checked without a cluster.
func (r manifestResource) validate(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) error {
	if tf.IsOversized(req.Config) {
		return fmt.Errorf("its arguments are larger than %d MiB, where the API server takes 3 MiB. Split the object, or keep its bulk elsewhere",
			stream.MaxStreamSize>>20)
	}
	config, err := decodeManifest(req.Config, nil)
	if config.IsNull() {
		return err
	}
	if config.Plain["wait_for"] != nil && !tree.IsUnknown(config.Plain["wait_for"]) {
		report.Warn(ctx, report.Warning{Summary: "wait_for is deprecated", Detail: "Move its fields into a wait block."})
	}
	writeOnlyAllowed := req.ClientCapabilities != nil && req.ClientCapabilities.WriteOnlyAttributesAllowed
	manifestErr := config.checkManifest()
	object, isKnown := config.resource.Manifest.(tree.Object)
	// With a cluster, the plan that follows knows better, and would say the same as an error.
	if isKnown && manifestErr == nil && r.cluster.IsUnknown() {
		lint.Warn(ctx, object)
	}
	return errors.Join(err, config.CheckComputed(), manifestErr, config.checkPatch(),
		config.checkWriteOnly(writeOnlyAllowed))
}

// naming are the fields that name an object.
var naming = []struct {
	path     tree.Path
	required bool
	example  string
	check    func(string) error
}{
	{tree.At("apiVersion"), true, "apps/v1", kinds.CheckAPIVersion},
	{tree.At("kind"), true, "Deployment", func(string) error { return nil }},
	{tree.At("metadata", "name"), true, "web", kinds.CheckName},
	{tree.At("metadata", "namespace"), false, "default", kinds.CheckName},
}

func (m manifest) checkManifest() error {
	object, isKnown := m.resource.Manifest.(tree.Object)
	if !isKnown {
		return nil
	}
	root := tree.At("manifest")
	if _, isList := object["items"].([]any); isList && kinds.RefOf(object).Name == "" {
		return tf.At(root, errors.New("this is a list of objects, where one belongs. Split it with manifest_bundle or manifest_decode_multi, and use for_each"))
	}
	faults := []error{tf.At(root, cluster.CheckSize(object))}
	for _, field := range naming {
		v := field.path.Get(object)
		text, isScalar := tree.ScalarText(v)
		switch {
		case tree.IsUnknown(v) || tree.IsUnknown(field.path[:1].Get(object)) || !field.required && (v == nil || v == ""):
		case v == nil || v == "":
			faults = append(faults, tf.At(root.Child(field.path...), missing(field.path, field.example, object)))
		case !isScalar || len(field.path) == 1 && v != text:
			faults = append(faults, tf.At(root.Child(field.path...), fmt.Errorf("this must be a string such as %q, not %s", field.example, tree.Describe(v))))
		default:
			faults = append(faults, tf.At(root.Child(field.path...), field.check(text)))
		}
	}
	return errors.Join(faults...)
}

func missing(path tree.Path, example string, object tree.Object) error {
	if len(path) > 1 && tree.At("metadata", "generateName").Get(object) != nil {
		return errors.New("this is required, and metadata.generateName cannot stand in for it: server-side apply addresses an object by its name. " +
			"Build a unique name in the configuration, with random_id for instance")
	}
	return fmt.Errorf("this is required. Set it, to a string such as %q", example)
}

func (m manifest) checkPatch() error {
	if m.resource.Policy.Ownership != intent.Patch {
		return nil
	}
	var faults []error
	name := tree.Path{tree.Key("field_manager"), tree.Index(0), tree.Key("name")}.Get(m.Plain)
	if (name == nil || name == "") && !tree.IsUnknown(m.Plain["field_manager"]) {
		faults = append(faults, tf.At(tree.At("ownership"),
			errors.New(`a patch needs field_manager { name = "..." }, with a name that nothing else uses on the object: that name is how its fields are told from the others`)))
	}
	if m.resource.Policy.RevertManualEdits {
		faults = append(faults, tf.At(tree.At("ownership"),
			errors.New("a patch owns only its declared fields, so it cannot revert others. Remove revert_manual_edits")))
	}
	return errors.Join(faults...)
}

func (m manifest) checkWriteOnly(allowed bool) error {
	root := tree.At("manifest_wo")
	if m.resource.WriteOnly != nil && !allowed {
		return tf.At(root, errors.New("this version of the CLI would store the value. Use Terraform or OpenTofu 1.11 or later, or move the fields into manifest"))
	}
	var faults []error
	for _, field := range naming {
		if field.path.Get(m.resource.WriteOnly) != nil {
			faults = append(faults, tf.At(root.Child(field.path...), errors.New("what names the object cannot be write-only. Set it in manifest alone")))
		}
	}
	return errors.Join(faults...)
}
