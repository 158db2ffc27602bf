package forecast

import (
	"slices"

	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

var (
	identityPaths = tree.Paths{tree.At("apiVersion"), tree.At("kind"), kinds.NamePath, kinds.NamespacePath}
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
	return v.promising(identityPaths, v.Kind.Content(tree.WithoutNulls(identity), v.Status))
}

// Coarse promises only what no update can change of the object in state.
func (v View) Coarse(seen tree.Object) Outputs {
	known := identityPaths
	if kinds.UID(seen) != "" {
		known = lifelongPaths
	}
	shaped := tree.Copy(seen)
	v.frameStatus(shaped)
	return v.promising(known, shaped)
}

func (v View) promising(known tree.Paths, shaped tree.Object) Outputs {
	if v.Kind.Schema == nil || !v.frame(shaped) {
		return Unknown
	}
	morph.Obscure(shaped, known)
	shaped["apiVersion"] = v.Declared["apiVersion"]
	v.WriteOnly = nil
	return v.split(shaped)
}

// Blind is [View.Coarse] for when the kind's schema cannot be had. Only a
// built-in kind is sure not to gain a top-level field meanwhile.
func (v View) Blind(seen tree.Object) Outputs {
	if !kinds.BuiltIn(kinds.RefOf(seen).GroupKind().Group) {
		return Unknown
	}
	shaped := tree.Copy(seen)
	v.frameStatus(shaped)
	morph.Obscure(shaped, lifelongPaths[1:])
	return Outputs{Object: shaped, SensitiveObject: tree.Unknown{}}
}
