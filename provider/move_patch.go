package provider

import (
	"cmp"
	"encoding/json"
	"fmt"

	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
	"terraform-provider-kubernetes/provider/tf"
)

// patchResources are hashicorp/kubernetes's resources that set a part of an object. The value is the
// object's kind, unless that is an argument.
var patchResources = map[string]string{
	"kubernetes_annotations":                "",
	"kubernetes_config_map_v1_data":         "ConfigMap",
	"kubernetes_default_service_account":    "ServiceAccount",
	"kubernetes_default_service_account_v1": "ServiceAccount",
	"kubernetes_env":                        "",
	"kubernetes_labels":                     "",
	"kubernetes_node_taint":                 "Node",
	"kubernetes_secret_v1_data":             "Secret",
}

// A sourcePatch is the state of any of those resources.
type sourcePatch struct {
	APIVersion   string `json:"api_version"`
	Kind         string `json:"kind"`
	FieldManager string `json:"field_manager"`
	Metadata     []struct {
		identity
		sourceMaps
	} `json:"metadata"`
	sourceMaps
	TemplateAnnotations tree.Object `json:"template_annotations"`
	Data                tree.Object `json:"data"`
	Container           string      `json:"container"`
	InitContainer       string      `json:"init_container"`
	Env                 []namedItem `json:"env"`
	Secrets             []namedItem `json:"secret"`
	ImagePullSecrets    []namedItem `json:"image_pull_secret"`
}

type sourceMaps struct {
	Labels      tree.Object `json:"labels"`
	Annotations tree.Object `json:"annotations"`
}

type namedItem struct {
	Name string `json:"name"`
}

// movedPatch returns the manifest and the field manager of a patch that stands for such a resource. The
// manifest says which fields it has set. It has no value that the old configuration may have marked sensitive.
func movedPatch(kind string, state []byte) (manifest tree.Object, manager string, err error) {
	var source sourcePatch
	if err := json.Unmarshal(state, &source); err != nil {
		return nil, "", fmt.Errorf("its state cannot be read: %w", err)
	}
	metadata := tf.Only(source.Metadata)
	ref := kinds.Ref{APIVersion: cmp.Or(source.APIVersion, "v1"), Kind: cmp.Or(kind, source.Kind), Namespace: metadata.Namespace, Name: metadata.Name}
	if err := ref.Check(); err != nil {
		return nil, "", fmt.Errorf("its state names no object: %w. Take it out of state with a removed block", err)
	}
	manifest = ref.Stub()
	set := func(path tree.Path, v any) {
		if tree.Len(v) > 0 {
			path.Set(manifest, v)
		}
	}
	for _, maps := range []sourceMaps{source.sourceMaps, metadata.sourceMaps} {
		set(tree.At("metadata", "labels"), maps.Labels)
		set(kinds.Annotations, morph.Mask(maps.Annotations))
	}
	set(tree.At("data"), morph.Mask(source.Data))
	set(tree.At("secrets"), itemsOf(source.Secrets))
	set(tree.At("imagePullSecrets"), itemsOf(source.ImagePullSecrets))
	template := tree.At("spec", "template")
	if ref.Kind == "CronJob" {
		template = tree.At("spec", "jobTemplate").Child(template...)
	}
	set(template.Child(kinds.Annotations...), morph.Mask(source.TemplateAnnotations))
	for list, name := range map[string]string{"containers": source.Container, "initContainers": source.InitContainer} {
		if name != "" {
			set(template.Child(tree.At("spec", list)...), []any{tree.Object{"name": name, "env": itemsOf(source.Env)}})
		}
	}
	return manifest, cmp.Or(source.FieldManager, ownership.OldProviders), nil
}

func itemsOf(named []namedItem) []any {
	items := make([]any, len(named))
	for i, item := range named {
		items[i] = tree.Object{"name": item.Name}
	}
	return items
}
