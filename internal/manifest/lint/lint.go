// Package lint finds the mistakes in a manifest that show without a cluster, from the Go types of the
// built-in kinds. It is pure.
//
// The cluster may be newer than those types. So all findings are warnings, and a kind or a field that is
// merely unknown is none.
package lint

import (
	"context"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/report/suggest"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// Warn reports all that [Check] finds as one warning.
func Warn(ctx context.Context, manifest tree.Object) {
	faults := Check(manifest)
	if len(faults) == 0 {
		return
	}
	lines := make([]string, len(faults))
	for i, fault := range faults {
		lines[i] = report.Sentence(fault.Error())
	}
	report.Warn(ctx, report.Warning{
		// Terraform shows only one of the warnings that share a summary, and a name may be unknown.
		Summary: "Check " + faults[0].Path.String() + " of " + kinds.RefOf(manifest).String(),
		Detail: strings.Join(lines, "\n") +
			"\n\nThis was checked without a cluster. A plan goes by the cluster's own schema.",
	})
}

// Check returns the misspelled kind, the misspelled fields and the values of a wrong type. Any part of
// the manifest may be unknown. No fault quotes a value.
func Check(manifest tree.Object) []report.Fault {
	ref := kinds.RefOf(manifest)
	faults := checkKind(ref)
	kind := morph.Kind{Schema: schemaOf(ref.GroupVersionKind()), Rules: kinds.For(ref.GroupKind()), HasStatus: true}
	_, misfits := kind.Fit(withTypedFields(manifest, kind))
	for _, misfit := range misfits {
		if !misfit.Undeclared || isMisspelled(misfit.Path, kind) {
			faults = append(faults, misfit.Fault)
		}
	}
	return faults
}

// Garbled is [morph.Kind.Garbled] by the Go types, which know only the metadata of a custom object.
func Garbled(manifest tree.Object, respelled tree.Paths) morph.Misfits {
	if len(respelled) == 0 {
		return nil // This spares building a schema.
	}
	return morph.Kind{Schema: schemaOf(kinds.RefOf(manifest).GroupVersionKind())}.Garbled(respelled, manifest)
}

// withTypedFields spares a custom object the copy of all that nothing is known about.
func withTypedFields(manifest tree.Object, kind morph.Kind) tree.Object {
	if kind.Schema.Open {
		return tree.Object{"metadata": manifest["metadata"]}
	}
	return manifest
}

func isMisspelled(path tree.Path, kind morph.Kind) bool {
	key, _ := path[len(path)-1].(tree.Key)
	names := kind.Schema.At(path[:len(path)-1]).FieldNames()
	return slices.ContainsFunc(names, func(name string) bool { return suggest.IsTypo(string(key), name) })
}
