package forecast

import (
	"slices"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

var (
	identityPaths = kinds.Naming
	// lifelongPaths cannot change in an update, which has the uid as its precondition.
	lifelongPaths = slices.Concat(identityPaths, tree.Paths{kinds.UIDPath, tree.At("metadata", "creationTimestamp")})
)

// New promises only the name of an object that is yet to be created.
func (v View) New() Outputs {
	identity := tree.Object{}
	for _, path := range identityPaths {
		path.Set(identity, path.Get(v.Declared))
	}
	if tree.IsUnknown(v.Declared["metadata"]) {
		identity["metadata"] = tree.Unknown{}
	}
	shaped := v.Kind.Content(tree.WithoutNulls(identity), v.Status)
	if v.Kind.Schema == nil || !v.frameNew(shaped) || v.hasDoubtfulKey(v.Declared, nil) {
		return Unknown
	}
	return v.promising(identityPaths, shaped, nil)
}

// Coarse promises only what no update can change of the object in state. If
// the object may be created anew, that is only its name. It needs no schema.
func (v View) Coarse(seen tree.Object, mayBeNew bool) Outputs {
	if v.hasDoubtfulKey(v.Keys, seen) {
		return Unknown
	}
	known := lifelongPaths
	if mayBeNew || kinds.UID(seen) == "" {
		known = identityPaths
	}
	return v.promising(known, v.framed(seen), seen)
}

func (v View) promising(known tree.Paths, shaped, seen tree.Object) Outputs {
	for _, path := range v.Fields {
		// A selected field must be unknown too, where the object lacks it so far.
		if framed := path[:min(len(path), 2)]; framed[0] == tree.Key("metadata") {
			framed.Set(shaped, framed.Get(shaped))
		} else {
			path[:1].Set(shaped, path[:1].Get(shaped))
		}
	}
	morph.Obscure(shaped, known)
	v.WriteOnly = nil
	outputs := v.withoutFreeText(v.split(shaped), seen)
	public, _ := outputs.Object.(tree.Object)
	if public["apiVersion"] = v.Declared["apiVersion"]; public["apiVersion"] == nil {
		public["apiVersion"] = tree.Unknown{}
	}
	return outputs
}
