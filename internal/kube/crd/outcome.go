package crd

import (
	"encoding/json"

	kubejson "k8s.io/apimachinery/pkg/util/json"

	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
	"terraform-provider-kubernetes/openapi"
)

// An Apply is a server-side apply of one object that is still to come.
type Apply struct {
	// Manifest may hold unknown values and placeholders.
	Manifest tree.Object
	Manager  string
}

// outcome returns a live object, which is nil or in the version in, as the apply leaves it: without what
// only the manager holds and no longer sends, and with the manifest laid over it. The open places,
// whose values the manifest does not give, have what remains of the live value, or else a placeholder.
func (a Apply) outcome(live tree.Object, in *version, planned *Definition) (_ tree.Object, open tree.Paths, _ error) {
	schema, err := in.published()
	if err != nil {
		return nil, nil, err
	}
	manifest := a.manifestIn(in, planned)
	var remains tree.Object
	if live != nil {
		sent, _ := granular(manifest, schema).(tree.Object)
		remains = ownership.Document{Root: live, Schema: schema}.Pruned(
			ownership.LedgerOf(live), ownership.Roles{Manager: a.Manager}, ownership.Document{Root: sent, Schema: schema})
	}
	merged := morph.Merge(remains, manifest, schema)
	open = tree.Find(merged, func(v any) bool { return tree.IsUnknown(v) || v == morph.Placeholder })
	for _, path := range open {
		if remaining := path.Get(remains); remaining != nil {
			path.Set(merged, remaining)
		} else {
			path.Set(merged, morph.Placeholder)
		}
	}
	received, err := asReceived(merged)
	return received, open, err
}

// manifestIn returns the manifest as it will arrive in a version. Of what a webhook converts, only the metadata is known.
func (a Apply) manifestIn(in *version, planned *Definition) tree.Object {
	written, manifest := kinds.RefOf(a.Manifest).GroupVersionKind().Version, tree.Copy(a.Manifest)
	if kind, isKnown := planned.Kind(written); isKnown {
		manifest, _ = kind.Fit(manifest)
	}
	if written != in.name && (planned.hasWebhook() || in.of.hasWebhook()) {
		for key := range manifest {
			if key != "kind" && key != "metadata" {
				manifest[key] = tree.Unknown{}
			}
		}
	}
	manifest["apiVersion"] = in.apiVersion()
	return manifest
}

// granular returns a value without the parts that will be replaced whole although
// a merge would not do so, or not yet: atomic maps, and what is unknown.
func granular(value any, schema *openapi.Schema) any {
	switch value := value.(type) {
	case tree.Unknown:
		if schema.Is(openapi.Object) && !schema.Atomic {
			// It will be there, and so will the fields in it that nobody holds.
			return tree.Object{}
		}
		return nil
	case tree.Object:
		if schema.IsAtomic(value) {
			return nil
		}
		fields := tree.Object{}
		for key, child := range value {
			fields[key] = granular(child, schema.Child(tree.Key(key)))
		}
		return fields
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = granular(item, schema.Child(tree.Index(i)))
		}
		return items
	}
	return value
}

// asReceived returns a copy of an object in the Go types that the server would decode it to.
func asReceived(object tree.Object) (tree.Object, error) {
	data, err := json.Marshal(object)
	if err != nil {
		return nil, err
	}
	var received tree.Object
	return received, kubejson.Unmarshal(data, &received)
}
