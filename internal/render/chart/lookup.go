package chart

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart/generate"
	"terraform-provider-kubernetes/internal/render/chart/place"
	"terraform-provider-kubernetes/internal/tree"
)

// A Lookup is a question of a template. An empty namespace or name stands for all.
type Lookup struct {
	Group     string `json:"group,omitempty"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
}

// LookupOf returns the question that a ref puts.
func LookupOf(ref kinds.Ref) Lookup {
	return Lookup{Group: ref.GroupKind().Group, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name}
}

// Covers reports whether an object is part of the answer.
func (l Lookup) Covers(id kinds.Identity) bool {
	return l.Group == id.Group && l.Kind == id.Kind && (l.Name == "" || l.Name == id.Name) &&
		(l.Namespace == "" || id.Namespace == "" || l.Namespace == id.Namespace)
}

// lookups answers a job's templates, and asks the cluster each question once.
type lookups struct {
	ask      func(question) answer
	release  Release
	previous *Render
	answers  map[kinds.Ref][]tree.Object
	// hidesOwn has the templates see the cluster as it was before the release was installed.
	hidesOwn bool
}

func (l *lookups) function(disguise bool) any {
	return func(apiVersion, kind, namespace, name string) tree.Object {
		ref := kinds.Ref{APIVersion: apiVersion, Kind: kind, Namespace: namespace, Name: name}
		found, items := l.answer(ref), []any{}
		for _, object := range found {
			if l.hidesOwn && l.isOwn(object) {
				continue
			}
			if object = tree.Copy(object); disguise && ref.GroupKind() == place.Secret {
				disguiseData(object)
			}
			if items = append(items, object); name != "" {
				return object
			}
		}
		if name != "" || found == nil {
			return tree.Object{}
		}
		return tree.Object{"apiVersion": apiVersion, "kind": kind + "List", "metadata": tree.Object{}, "items": items}
	}
}

func (l *lookups) answer(ref kinds.Ref) []tree.Object {
	if found, isKnown := l.answers[ref]; isKnown {
		return found
	}
	said := l.ask(question{Lookup: &ref})
	for _, own := range said.Own {
		l.markAsHelms(said.Objects[own])
	}
	if len(said.Objects) == 0 && ref.GroupKind() == place.Secret {
		said.Objects = append(said.Objects, l.asLastRendered(ref)...)
	}
	l.answers[ref] = said.Objects
	return said.Objects
}

func (l *lookups) isOwn(found tree.Object) bool {
	return kinds.HelmRelease.Get(found) == l.release.Name && kinds.HelmNamespace.Get(found) == l.release.Namespace
}

// markAsHelms adds what charts test to know their own objects.
func (l *lookups) markAsHelms(object tree.Object) {
	tree.At("metadata", "labels", "app.kubernetes.io/managed-by").Set(object, "Helm")
	kinds.HelmRelease.Set(object, l.release.Name)
	kinds.HelmNamespace.Set(object, l.release.Namespace)
}

// asLastRendered returns a Secret of the release that is gone, so that it comes back with the values that it had.
func (l *lookups) asLastRendered(ref kinds.Ref) []tree.Object {
	for _, o := range l.previous.Objects {
		if generate.IdentityIn(l.release.Namespace, o.Manifest) != ref.Identity() || generate.HookEvents(o.Manifest) != "" {
			continue
		}
		secret := tree.Copy(o.Manifest)
		plain, _ := secret["stringData"].(tree.Object)
		for key, value := range plain {
			text, _ := tree.ScalarText(value)
			tree.At("data", key).Set(secret, base64.StdEncoding.EncodeToString([]byte(text)))
		}
		delete(secret, "stringData")
		kinds.NamespacePath.Set(secret, ref.Namespace)
		l.markAsHelms(secret)
		return []tree.Object{secret}
	}
	return nil
}

func dataOf(secret tree.Object) map[string]string {
	data, _ := secret["data"].(tree.Object)
	decoded := map[string]string{}
	for key := range data {
		value, _ := base64.StdEncoding.DecodeString(tree.Text(data, key))
		decoded[key] = string(value)
	}
	return decoded
}

// disguiseData replaces each letter, digit and sign that means nothing in YAML by the next of its class.
// Hexadecimal digits stay such.
func disguiseData(secret tree.Object) {
	classes := []string{"0123456789", "abcdef", "ghijklmnopqrstuvwxyz", "ABCDEF", "GHIJKLMNOPQRSTUVWXYZ", "$()+./;<=^_~"}
	for key, value := range dataOf(secret) {
		disguised := []byte(value)
		for i, character := range disguised {
			for _, class := range classes {
				if at := strings.IndexByte(class, character); at >= 0 {
					disguised[i] = class[(at+1)%len(class)]
				}
			}
		}
		tree.At("data", key).Set(secret, base64.StdEncoding.EncodeToString(disguised))
	}
}

// secrets returns the values of the Secrets that were found.
func (l *lookups) secrets() (values []string) {
	for ref, found := range l.answers {
		if ref.GroupKind() == place.Secret {
			for _, secret := range found {
				values = slices.AppendSeq(values, maps.Values(dataOf(secret)))
			}
		}
	}
	return values
}

func (l *lookups) asked() (asked []Lookup) {
	for _, ref := range slices.SortedFunc(maps.Keys(l.answers), func(a, b kinds.Ref) int { return cmp.Compare(a.String(), b.String()) }) {
		asked = append(asked, LookupOf(ref))
	}
	return asked
}
