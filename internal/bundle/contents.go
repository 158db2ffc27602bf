package bundle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"

	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/stages"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

// An item is one declared object.
type item struct {
	// key is the object's key in the objects attribute, which manifest_bundle uses too. In ref, a kind of
	// unknown scope counts as namespaced.
	key string
	ref kinds.Ref
	// manifest has no nulls. It is shared, and must not be changed.
	manifest tree.Object
	phase    kinds.Phase
	// origin says where the configuration declares it.
	origin string
	// text is the same for the objects of one text. An HCL object has one of its own.
	text string
}

// The contents of a bundle are what its manifests declare.
type contents struct {
	items map[string]*item
	// hooks are the Helm hooks that are left out.
	hooks report.Names
	// partial means that there may be more objects, which cannot be named yet.
	partial bool
}

// Validate checks what can be checked without a cluster.
func (e *Engine) Validate(ctx context.Context, config *Resource) error {
	begin(ctx, config)
	declared, err := e.contentsOf(config)
	if e.instances.handoverFor(config, declared, false) != nil {
		// The create reports the faults, and can still store the inventory then.
		return nil
	}
	return err
}

// unknownNamespace stands in while that argument is unknown, as a variable is at
// validation, so that an object that is declared twice is reported with the other faults.
const unknownNamespace = "(namespace)"

// contentsOf returns one error for each faulty document.
func (e *Engine) contentsOf(r *Resource) (*contents, error) {
	reader := reader{engine: e, contents: &contents{items: map[string]*item{}, partial: r.Unknown.Keys}}
	reader.add(r.Manifests, "manifests")
	catalog := kinds.Catalog{}
	for _, found := range reader.found {
		catalog.Add(found.manifest)
	}
	namespace := r.Namespace
	if r.Unknown.Keys {
		namespace = unknownNamespace
	}
	for _, found := range reader.found {
		reader.place(found, catalog, namespace)
	}
	if r.Unknown.Keys {
		clear(reader.contents.items)
	}
	return reader.contents, errors.Join(reader.faults...)
}

type reader struct {
	engine   *Engine
	contents *contents
	found    []*item
	faults   []error
}

func (r *reader) add(manifests any, origin string) {
	switch v := manifests.(type) {
	case nil:
	case tree.Unknown:
		r.contents.partial = true
	case []any:
		for i, element := range v {
			r.add(element, fmt.Sprintf("%s[%d]", origin, i))
		}
	case tree.Object:
		r.addObject(tree.WithoutNulls(v), origin)
	case string:
		documents, err := r.engine.documentsOf(v)
		for _, fault := range report.Faults(err) {
			r.faults = append(r.faults, fmt.Errorf("in %s, %w", origin, fault))
		}
		earlier := len(r.found)
		for _, document := range documents {
			r.addObject(document.Object, fmt.Sprintf("%s, document %d, line %d", origin, document.Number, document.Line))
		}
		for _, found := range r.found[earlier:] {
			found.text = origin
		}
	default:
		r.faults = append(r.faults, fmt.Errorf("%s must be a YAML or JSON text, an object, or a list of these, not %s", origin, tree.Describe(v)))
	}
}

func (e *Engine) documentsOf(text string) ([]stream.Document, error) {
	read, _ := e.texts.LoadOrStore(text, sync.OnceValues(func() ([]stream.Document, error) {
		documents, err := stream.ReadAll(text)
		for i := range documents {
			documents[i].Object = tree.WithoutNulls(documents[i].Object)
		}
		return documents, err
	}))
	return read.(func() ([]stream.Document, error))() //nolint:forcetypeassert // Nothing else is stored.
}

func (r *reader) addObject(object tree.Object, origin string) {
	ref := kinds.RefOf(object)
	if items, isList := object["items"].([]any); isList && strings.HasSuffix(ref.Kind, "List") && ref.Name == "" {
		r.add(items, origin+".items")
		return
	}
	if !kinds.IsNamed(object) || ref.Name == "" && tree.IsUnknown(object["items"]) {
		r.contents.partial = true
		return
	}
	switch err := stages.Check(object); {
	case isIdleHook(object):
		r.contents.hooks.Add(ref.String())
	case err != nil:
		r.faults = append(r.faults, fmt.Errorf("in %s: %w", origin, err))
	default:
		r.found = append(r.found, &item{manifest: object, origin: origin, text: origin})
	}
}

// place gives an object its namespace, its key and its phase.
func (r *reader) place(found *item, catalog kinds.Catalog, namespace string) {
	found.manifest = maps.Clone(found.manifest)
	metadata, _ := found.manifest["metadata"].(tree.Object)
	found.manifest["metadata"] = maps.Clone(metadata)
	found.ref = catalog.Place(found.manifest, namespace)
	found.key, found.phase = stages.KeyOf(found.ref), catalog.Phase(found.ref.GroupKind())
	if first := r.contents.items[found.key]; first != nil {
		r.faults = append(r.faults, declaredTwice(found, first))
		return
	}
	r.contents.items[found.key] = found
}

func declaredTwice(second, first *item) error {
	return &report.Fault{
		Subject: second.ref.String(),
		Message: fmt.Sprintf("it is declared twice: in %s, and in %s. Remove one of the two", first.origin, second.origin),
	}
}

// declareTheSame reports whether two contents are fully known and have the same objects with the same
// values. The order of the objects and the layout of their text do not count.
func (c *contents) declareTheSame(other *contents) bool {
	return !c.partial && !other.partial && maps.EqualFunc(c.items, other.items, func(a, b *item) bool { return tree.Equal(a.manifest, b.manifest) })
}
