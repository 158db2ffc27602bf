package chart

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart/draw"
	"terraform-provider-kubernetes/internal/tree"
)

var secretKind = schema.GroupKind{Kind: "Secret"}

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
	cluster  Cluster
	release  Release
	previous *Render
	answers  map[kinds.Ref][]tree.Object
	failure  error
}

func (l *lookups) function(ctx context.Context, disguise bool) any {
	return func(apiVersion, kind, namespace, name string) (tree.Object, error) {
		ref := kinds.Ref{APIVersion: apiVersion, Kind: kind, Namespace: namespace, Name: name}
		found, err := l.answer(ctx, ref)
		if err != nil {
			l.failure = clusterError{fmt.Errorf("it looks up %s: %w", ref, err)}
			return nil, err
		}
		items := make([]any, len(found))
		for i, object := range found {
			if object = tree.Copy(object); disguise && ref.GroupKind() == secretKind {
				disguiseData(object)
			}
			if items[i] = object; name != "" {
				return object, nil
			}
		}
		if name != "" || found == nil {
			return tree.Object{}, nil
		}
		return tree.Object{"apiVersion": apiVersion, "kind": kind + "List", "metadata": tree.Object{}, "items": items}, nil
	}
}

func (l *lookups) failureOr(err error) error { return cmp.Or(l.failure, err) }

func (l *lookups) answer(ctx context.Context, ref kinds.Ref) ([]tree.Object, error) {
	if found, isKnown := l.answers[ref]; isKnown {
		return found, nil
	}
	found, err := l.cluster.Lookup(ctx, ref)
	if err != nil {
		return nil, err
	}
	for _, live := range found {
		if l.cluster.Owns(live) {
			l.markAsHelms(live)
		}
	}
	if len(found) == 0 && ref.GroupKind() == secretKind {
		found = append(found, l.asLastRendered(ref)...)
	}
	l.answers[ref] = found
	return found, nil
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
		if identityIn(l.release.Namespace, o.Manifest) != ref.Identity() || hookEvents(o.Manifest) != "" {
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

// disguiseData rotates by two, since by one a replayed draw would become the twin's.
func disguiseData(secret tree.Object) {
	for key, value := range dataOf(secret) {
		tree.At("data", key).Set(secret, base64.StdEncoding.EncodeToString([]byte(draw.Rotate(value, 2))))
	}
}

// secrets returns the values of the Secrets that were found.
func (l *lookups) secrets() (values []string) {
	for ref, found := range l.answers {
		if ref.GroupKind() == secretKind {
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
