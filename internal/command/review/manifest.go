package review

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/bundle/outline"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/stages"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

// A side is a kubernetes_manifest before or after the change.
type side struct {
	// manifest is an object, unknown, nil, or a secret if it is a text that cannot be read.
	manifest, object, sensitiveFields any
	// ref has empty parts where the plan does not know them.
	ref                    kinds.Ref
	patches, adopts, keeps bool
}

func sideOf(attribute func(name string) any) side {
	s := side{
		manifest: attribute("manifest"), object: attribute("object"), sensitiveFields: attribute("sensitive_fields"),
	}
	if text, isText := s.manifest.(string); isText {
		s.manifest = hide(text)
		if manifest, err := stream.ReadObject(text); err == nil {
			s.manifest = manifest
		}
	}
	// Only object says whether the kind has a namespace.
	for _, source := range []any{s.object, s.manifest} {
		if object, _ := source.(tree.Object); s.ref.Name == "" && kinds.IsNamed(object) {
			s.ref = kinds.RefOf(object)
		}
	}
	s.patches, s.adopts = attribute("ownership") == "patch", attribute("ownership") == "adopt"
	s.keeps = s.patches || attribute("deletion_policy") == "keep"
	return s
}

func (s side) key() string {
	if s.ref.Name == "" {
		return ""
	}
	return stages.KeyOf(s.ref)
}

func manifestChanges(r, current resourceChange) []*change {
	was, is := sideOf(r.before), sideOf(current.after)
	old := &change{Key: r.shownKey(was), Action: remove}
	// An instance that an earlier apply has deposed goes by its own state.
	if was.keeps || is.keeps && r.Deposed == "" || r.does("forget") {
		old.Action = leave
	}
	isSame := was.key() == is.key()
	switch {
	case r.Deposed != "" && isSame:
		return nil // Its successor holds the object.
	case r.does("update"):
		return []*change{updateOf(r, was, is)}
	case !r.does("create"):
		return []*change{old}
	case r.Change.Before == nil:
		return []*change{createOf(r, is)}
	case old.Action == remove && (isSame || is.key() == ""):
		return []*change{{Key: old.Key, Action: replace, fields: manifestFields(r, was, is)}}
	case isSame:
		return []*change{{Key: old.Key, Action: update, fields: manifestFields(r, was, is)}}
	}
	return []*change{old, createOf(r, is)}
}

func createOf(r resourceChange, is side) *change {
	c := &change{Key: r.shownKey(is), Action: create}
	switch {
	case tree.IsUnknown(is.manifest):
		c.Action, c.note = unknown, lateManifest
	case is.adopts:
		c.Action, c.note = adopt, "it is created if it does not exist"
	case is.patches:
		c.Action, c.fields = update, manifestFields(r, side{manifest: is.ref.Stub()}, is)
	}
	return c
}

func updateOf(r resourceChange, was, is side) *change {
	c := &change{Key: r.shownKey(was), Action: update}
	switch {
	case tree.IsUnknown(is.manifest):
		c.Action, c.note = unknown, lateManifest
	case r.changesProvider() && tree.Equal(r.before("object_fields"), r.after("object_fields")) && !tree.IsUnknown(is.object):
		// The manifest in state is only a guess at the old code, but object shows what changes.
		before, after := withoutStatus(was.object), withoutStatus(is.object)
		c.noteRestart(before, after)
		c.note, c.fields = takenOver, fieldsOf(r.hidden("object", before), r.hidden("object", after))
	default:
		// That hides values in the manifests, so it comes last.
		c.noteRestart(was.manifest, is.manifest)
		c.fields = manifestFields(r, was, is)
	}
	mayChangeUID := slices.ContainsFunc([]tree.Path{nil, kinds.UIDPath[:1], kinds.UIDPath}, func(path tree.Path) bool {
		return tree.IsUnknown(path.Get(is.object))
	})
	// hashicorp/kubernetes has no such argument, and its updates never delete.
	_, canRecreate := r.Change.Before["replace_on_immutable"]
	if mayChangeUID && canRecreate && !was.keeps && !is.keeps {
		c.Action, c.note, c.restarts = replace, "the update may delete it and create it again", false
	}
	return c
}

const takenOver = "it is taken over from another provider, and the plan has a warning if free text or a Secret's data changes"

// changesProvider reports whether a manifest was a resource of another type.
func (r resourceChange) changesProvider() bool {
	return r.PreviousAddress != "" && !strings.Contains("."+r.PreviousAddress, "."+manifestType+".")
}

func withoutStatus(object any) tree.Object {
	return tree.Edited(as[tree.Object](object), []tree.Edit{{Path: kinds.Status}})
}

// shownKey hides a name that is sensitive. Where all of the manifest is, the plan's object still shows it.
func (r resourceChange) shownKey(s side) string {
	if s.key() == "" {
		return ""
	}
	stub, isShown := r.hidden("manifest", s.ref.Stub()).(tree.Object)
	if object, _ := r.hidden("object", s.ref.Stub()).(tree.Object); !isShown && !tree.IsUnknown(s.object) {
		stub = object
	}
	shown := kinds.RefOf(stub)
	shown.Kind, shown.Name = cmp.Or(shown.Kind, hiddenText), cmp.Or(shown.Name, hiddenText)
	if shown.Namespace == "" && s.ref.Namespace != "" && s.ref.Namespace != kinds.DefaultNamespace {
		shown.Namespace = hiddenText
	}
	return stages.KeyOf(shown)
}

func manifestFields(r resourceChange, was, is side) []string {
	patterns := slices.Concat(was.sensitive(), is.sensitive())
	shown := func(manifest any) any {
		manifest = r.hidden("manifest", hiddenAt(manifest, patterns))
		// A digest would miss a change in what is hidden or unknown.
		isOpaque := func(v any) bool { return isSecret(v) || tree.IsUnknown(v) }
		if object, isObject := manifest.(tree.Object); isObject && len(tree.Find(object["spec"], isOpaque)) == 0 {
			return outline.OfSchemas(object)
		}
		return manifest
	}
	return fieldsOf(shown(was.manifest), shown(is.manifest))
}

// sensitive returns patterns for what the provider hides. A Secret's data is among them whatever
// sensitive_fields says, since a review is read more widely than a plan.
func (s side) sensitive() tree.Paths {
	everything := tree.Paths{nil}
	if tree.HasUnknown(s.sensitiveFields) {
		return everything
	}
	// ref is empty while the name is unknown.
	manifest, _ := s.manifest.(tree.Object)
	declared := kinds.RefOf(manifest).GroupKind()
	patterns := slices.Concat(kinds.For(s.ref.GroupKind()).Sensitive, kinds.For(declared).Sensitive)
	texts, _ := s.sensitiveFields.([]any)
	for _, text := range texts {
		path, err := tree.ParsePath(tree.Text(text))
		if err != nil {
			return everything
		}
		patterns = append(patterns, path.Pattern())
	}
	// kubectl's annotation repeats the whole manifest.
	return append(patterns, kinds.LastApplied)
}

// hiddenAt hides the values under the patterns, and keeps their keys. It may change manifest.
func hiddenAt(manifest any, patterns tree.Paths) any {
	object, isObject := manifest.(tree.Object)
	if !isObject {
		return manifest
	}
	for _, pattern := range patterns {
		for _, place := range pattern.Expand(object) {
			for _, path := range tree.Find(place.Get(object), tree.IsScalar) {
				leaf := place.Child(path...)
				leaf.Set(object, hide(leaf.Get(object)))
			}
		}
	}
	return object
}
