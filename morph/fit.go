// Package morph reshapes values by a kind's schema: a manifest into what is
// sent, and the server's answer into the object attribute. It is pure.
package morph

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/report/suggest"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
)

// A Kind is what fitting needs to know of a manifest's kind.
type Kind struct {
	Schema *openapi.Schema
	Rules  kinds.Rules
	// Namespaced and HasStatus are as discovery reports them.
	Namespaced bool
	HasStatus  bool
}

// A Misfit is a place where a manifest departs from its schema.
type Misfit struct {
	report.Fault
	// Undeclared marks a field that the schema lacks, and that a CRD may yet gain.
	Undeclared bool
}

// Misfits is the error of [Kind.Fit].
type Misfits []Misfit

func (ms Misfits) Error() string {
	lines := make([]string, len(ms))
	for i := range ms {
		lines[i] = ms[i].Error()
	}
	return strings.Join(lines, "\n")
}

// Unwrap gives one fault per misfit.
func (ms Misfits) Unwrap() []error {
	faults := make([]error, len(ms))
	for i := range ms {
		faults[i] = &ms[i].Fault
	}
	return faults
}

// OnlyUndeclared reports whether a richer schema would cure all of them.
func (ms Misfits) OnlyUndeclared() bool {
	return !slices.ContainsFunc(ms, func(m Misfit) bool { return !m.Undeclared })
}

// Fit returns what a manifest declares, in the server's terms: scalars have the
// schema's type, the namespace is resolved, and what cannot be written is gone.
// What does not fit stays as it is, and is listed in the second result.
//
// Null list items stay too, so that an index means the same before and after.
// [Kind.Sendable] removes them. Null fields go, but for the given ones of [Kind.Nulls].
func (k Kind) Fit(manifest tree.Object, nulls ...tree.Path) (tree.Object, Misfits) {
	fitted := tree.WithoutNulls(manifest)
	for _, path := range nulls {
		path.Set(fitted, k.storedNull(manifest, path))
	}
	k.DropUnwritable(fitted)
	k.resolveNamespace(fitted)
	var f fitter
	f.object(fitted, k.Schema, nil)
	k.foldAlias(fitted)
	k.Rules.Unsent(fitted).Delete(fitted)
	return fitted, f.misfits
}

// Garbled returns the respelled places of a text at which [Kind.Fit] would make a string that its author
// did not write. It quotes no value, which may be a password.
func (k Kind) Garbled(respelled tree.Paths, manifests ...any) Misfits {
	var f fitter
	for _, path := range respelled {
		if schema := k.Schema.At(path); !schema.Is(openapi.String) && !schema.Is(openapi.Base64) {
			continue
		}
		for _, manifest := range manifests {
			if _, isString := path.Get(manifest).(string); !isString && tree.IsScalar(path.Get(manifest)) {
				f.misfit(path, false, "this must be a string, and YAML reads it as "+tree.Describe(path.Get(manifest))+
					" with another spelling, as 1.10 becomes 1.1 and no becomes false. Put it in quotes")
			}
		}
	}
	return f.misfits
}

// Nulls returns the null fields of a manifest for which the server would store something.
func (k Kind) Nulls(manifest tree.Object) tree.Paths {
	return slices.DeleteFunc(kinds.Nulls(manifest), func(path tree.Path) bool { return k.storedNull(manifest, path) == nil })
}

// storedNull returns what the server makes of a null field: a null in a free-form value or a nullable field,
// "" in a map of strings that it decodes into a Go type, and otherwise nothing.
func (k Kind) storedNull(manifest tree.Object, path tree.Path) any {
	parent, entry := k.Schema.At(path[:len(path)-1]), k.Schema.At(path)
	key, _ := path[len(path)-1].(tree.Key)
	hasGoType := path[0] == tree.Key("metadata") || kinds.BuiltIn(kinds.RefOf(manifest).GroupKind().Group)
	switch {
	case k.keepsNull(path):
		return tree.Null{}
	case !parent.Is(openapi.Any) && (!parent.Open || parent.Names(string(key))):
	case entry.Is(openapi.Any):
		return tree.Null{}
	case hasGoType && (entry.Is(openapi.String) || entry.Is(openapi.Base64)):
		return ""
	}
	return nil
}

func (k Kind) keepsNull(path tree.Path) bool {
	parent := k.Schema.At(path[:len(path)-1])
	key, isKey := path[len(path)-1].(tree.Key)
	return isKey && parent.Is(openapi.Object) && slices.Contains(parent.KeepsNull, string(key))
}

// DropUnwritable removes what an export holds but only the server, or the provider, can set.
func (k Kind) DropUnwritable(manifest tree.Object) {
	kinds.ServerSet.Delete(manifest)
	tree.Paths{kinds.StampPath}.Delete(manifest)
	if k.HasStatus {
		delete(manifest, "status")
	}
}

func (k Kind) resolveNamespace(manifest tree.Object) {
	metadata, known := manifest["metadata"].(tree.Object)
	switch {
	case !known:
	case !k.Namespaced:
		delete(metadata, "namespace")
	case metadata["namespace"] == nil || metadata["namespace"] == "":
		metadata["namespace"] = kinds.DefaultNamespace
	}
}

// Sendable returns a fitted manifest without its null list items. Where the
// schema says nothing about the items, a null is data and stays.
func (k Kind) Sendable(fitted tree.Object) tree.Object {
	var omitted []tree.Edit
	for _, path := range tree.Find(fitted, func(v any) bool { return v == nil }) {
		if !k.Schema.At(path).Is(openapi.Any) && !k.keepsNull(path) {
			omitted = append(omitted, tree.Edit{Path: path})
		}
	}
	return tree.Edited(fitted, omitted)
}

// A fitter converts values in place and collects what it cannot convert.
type fitter struct{ misfits Misfits }

func (f *fitter) value(v any, schema *openapi.Schema, path tree.Path) any {
	if v == nil || v == (tree.Null{}) || schema.Is(openapi.Any) || tree.IsUnknown(v) || v == Placeholder {
		return v
	}
	if object, isObject := v.(tree.Object); isObject && schema.Is(openapi.Object) {
		f.object(object, schema, path)
		return v
	}
	if list, isList := v.([]any); isList && schema.Is(openapi.List) {
		for i, item := range list {
			list[i] = f.value(item, schema.Items, append(path, tree.Index(i)))
		}
		f.duplicates(list, schema, path)
		return v
	}
	converted, fits := convert(v, schema.Type)
	if !fits {
		f.misfit(path, false, mismatch(v, schema.Type))
		return v
	}
	if schema.Is(openapi.Quantity) && !schema.ByPattern && !isQuantity(converted) {
		f.misfit(path, false, notAQuantity(converted))
		return v
	}
	return converted
}

func (f *fitter) object(object tree.Object, schema *openapi.Schema, path tree.Path) {
	for _, key := range tree.Keys(object) {
		child := append(path, tree.Key(key)) //nolint:gocritic // A misfit copies its path.
		if schema.Is(openapi.Object) && !schema.Open && !schema.Names(key) {
			f.misfit(child, true, "there is no such field. "+advice(key, schema.FieldNames()))
			continue
		}
		object[key] = f.value(object[key], schema.Child(tree.Key(key)), child)
	}
}

func (f *fitter) misfit(path tree.Path, undeclared bool, message string) {
	fault := report.Fault{Path: slices.Clone(path), Message: message}
	f.misfits = append(f.misfits, Misfit{Fault: fault, Undeclared: undeclared})
}

// mostListed is the number of field names that a message can list and still be read.
const mostListed = 12

func advice(key string, names []string) string {
	if near := suggest.Nearest(key, names); len(near) > 0 {
		return fmt.Sprintf("Did you mean %q?", near[0])
	}
	if len(names) <= mostListed {
		return "The fields here are " + strings.Join(names, ", ")
	}
	return "Remove it, or look up where it belongs with `kubectl explain`"
}
