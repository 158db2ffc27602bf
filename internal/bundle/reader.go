package bundle

import (
	"errors"
	"fmt"
	"maps"
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/hook"
	"terraform-provider-kubernetes/internal/render/stages"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

// unknownNamespace stands in while that argument is unknown, as a variable is at
// validation, so that an object that is declared twice is reported with the other faults.
const unknownNamespace = "(namespace)"

// contentsOf returns one error for each faulty document.
func (e *Engine) contentsOf(r *Resource) (*contents, error) {
	reader := reader{engine: e, resource: r, contents: &contents{items: map[string]*item{}, partial: r.Unknown.Keys || r.Unknown.Selection}}
	reader.addChart()
	reader.add(r.Manifests, "manifests")
	reader.kustomize()
	catalog := kinds.Catalog{}
	for _, found := range reader.found {
		catalog.Add(found.manifest)
	}
	namespace := r.Namespace
	if r.Unknown.Keys {
		namespace = unknownNamespace
	}
	for _, found := range reader.found {
		found.place(catalog, namespace)
		if err := reader.sort(found); err != nil && !r.Unknown.Selection {
			reader.faults = append(reader.faults, err)
		}
	}
	if r.Unknown.Keys || r.Unknown.Selection {
		clear(reader.contents.items)
	}
	return reader.contents, errors.Join(reader.faults...)
}

// A reader turns manifests into contents.
type reader struct {
	engine   *Engine
	resource *Resource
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
	return e.texts.get(text, func() ([]stream.Document, error) {
		documents, err := stream.ReadAll(text)
		for i := range documents {
			documents[i].Object = kinds.WithoutIdleNulls(documents[i].Object)
		}
		return documents, err
	})
}

func (r *reader) addObject(object tree.Object, origin string) {
	ref := kinds.RefOf(object)
	r.contents.written = append(r.contents.written, object)
	items, isList := object["items"].([]any)
	switch {
	case isList && strings.HasSuffix(ref.Kind, "List") && ref.Name == "":
		r.add(items, origin+".items")
	case !kinds.IsNamed(object) || ref.Name == "" && (tree.IsUnknown(object["items"]) || tree.IsUnknown(generateName.Get(object))),
		r.resource.hookMode() != HooksAsObjects && hook.IsUnknown(object):
		r.contents.partial = true
	default:
		r.found = append(r.found, &item{manifest: object, origin: origin, text: origin})
	}
}

var generateName = tree.At("metadata", "generateName")

// place gives an object its namespace, its key and its phase.
func (it *item) place(catalog kinds.Catalog, namespace string) {
	it.manifest = maps.Clone(it.manifest)
	if metadata, isObject := it.manifest["metadata"].(tree.Object); isObject {
		it.manifest["metadata"] = maps.Clone(metadata)
	}
	it.ref = catalog.Place(it.manifest, namespace)
	if prefix, _ := generateName.Get(it.manifest).(string); it.ref.Name == "" {
		it.ref.Name, it.isGenerated = prefix, prefix != ""
	}
	it.key, it.phase = stages.KeyOf(it.ref), catalog.Phase(it.ref.GroupKind())
}

// sort decides whether a placed object is skipped, left out, a hook or a lasting object.
func (r *reader) sort(it *item) error {
	c, mode, arguments := r.contents, r.resource.hookMode(), r.resource.overridesOf(it.ref)
	if isSet(arguments.Skip) {
		c.skipped = append(c.skipped, it)
		return nil
	}
	var fault error
	it.annotated, fault = hook.Of(it.manifest, !it.inChart)
	switch h := it.annotated; {
	case h != nil && mode == HooksRun && (fault != nil || len(h.Events) > 0):
		it.hook, it.key, it.wave = h, r.freeKey(hookPrefix+it.key), h.Weight
	case h.IsIdle() || h != nil && mode != HooksAsObjects:
		c.leftOut = append(c.leftOut, it)
		return nil
	default:
		if fault != nil {
			// Only running the hook depends on those annotations.
			c.oddities = append(c.oddities, it.faultOf(fault))
		}
		if fault = nil; !it.inChart {
			it.wave, fault = hook.Wave(it.manifest)
		}
	}
	if arguments.Wave != nil {
		it.wave = *arguments.Wave
	}
	if fault != nil && (it.hook != nil || arguments.Wave == nil) {
		return it.faultOf(&report.Noted{Err: fault, Note: "Correct it, or leave the object out with an override that sets skip = true."})
	}
	return r.admit(it)
}

func (r *reader) admit(it *item) error {
	addressed := it.manifest
	if it.hook != nil && it.isGenerated {
		addressed = it.ref.Stub()
	}
	if err := stages.Check(addressed); err != nil {
		return fmt.Errorf("in %s: %w", it.origin, err)
	}
	if first := r.contents.items[it.key]; first != nil {
		return declaredTwice(it, first)
	}
	r.contents.items[it.key] = it
	return nil
}

// freeKey numbers the hooks that share a name, as those of different events may.
func (r *reader) freeKey(key string) string {
	free := key
	for n := 2; r.contents.items[free] != nil; n++ {
		free = fmt.Sprintf("%s#%d", key, n)
	}
	return free
}

func (it *item) faultOf(err error) *report.Fault {
	return &report.Fault{Subject: it.ref.String(), Message: fmt.Sprintf("in %s: %v", it.origin, err)}
}

func declaredTwice(second, first *item) error {
	advice := "Remove one of the two"
	if first.annotated != nil || second.annotated != nil {
		advice = `One is a hook, which may share its name if you set hooks = "run"`
	}
	return &report.Fault{Subject: second.ref.String(), Message: fmt.Sprintf("it is declared twice: in %s, and in %s. %s", first.origin, second.origin, advice)}
}
