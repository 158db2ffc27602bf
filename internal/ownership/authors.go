package ownership

import (
	"slices"
	"strings"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// OldProviders is the manager of hashicorp/kubernetes's typed resources and of kubectl_manifest.
const OldProviders = "HashiCorp"

// installers write what a person wrote.
var installers = []string{OldProviders, "Terraform", "helm", unrecorded}

// Authors names the managers that wrote an object for a person: kubectl, the
// known installers, and whoever holds most of its body. That last guess is
// what finds a script or a GitOps tool, and it is not made for an object that a
// controller owns or for Kubernetes's own components.
func Authors(live tree.Object) []string {
	var authors []string
	var largest string
	var most int
	for _, entry := range LedgerOf(live) {
		manager := entry.Manager()
		if entry.text("subresource") == "status" || manager == rolloutRestart {
			continue
		}
		if byHand(manager) || slices.Contains(installers, manager) {
			authors = append(authors, manager)
		}
		if size := entry.Fields().RecursiveDifference(notBody).Size(); size > most {
			largest, most = manager, size
		}
	}
	if most > 0 && !isComponent(largest) && !kinds.IsControlled(live) {
		authors = append(authors, largest)
	}
	slices.Sort(authors)
	return slices.Compact(authors)
}

// BelongsToController reports whether an object is not for people to manage: it
// has a controlling owner, or only Kubernetes's own components have written it.
func BelongsToController(live tree.Object) bool {
	ledger := LedgerOf(live)
	return kinds.IsControlled(live) || len(ledger) > 0 && !ledger.Has(func(e Entry) bool { return !isComponent(e.Manager()) })
}

func isComponent(manager string) bool {
	return strings.HasPrefix(manager, "kube-") || manager == "kubelet"
}

var notBody = fieldpath.NewSet(fieldpath.MakePathOrDie("metadata"), fieldpath.MakePathOrDie("status"))

// Written reconstructs the manifest behind a live object: the one that kubectl
// recorded, or else the fields that its authors hold.
func (d Document) Written(alias *kinds.Alias) tree.Object {
	ref := kinds.RefOf(d.Root)
	written := LastApplied(d.Root)
	if kinds.RefOf(written).GroupVersionKind() != ref.GroupVersionKind() {
		written = d.authored(alias)
	}
	written = tree.WithoutNulls(written)
	for _, path := range tree.Find(ref.Stub(), tree.IsScalar) {
		path.Set(written, path.Get(d.Root))
	}
	tree.Paths{kinds.LastApplied, tree.At("metadata", "generateName")}.Delete(written)
	if annotations := tree.At("metadata", "annotations"); tree.IsZero(annotations.Get(written)) {
		tree.Paths{annotations}.Delete(written)
	}
	return written
}

func (d Document) authored(alias *kinds.Alias) tree.Object {
	ledger, authors := LedgerOf(d.Root), Authors(d.Root)
	if len(ledger) == 0 {
		return d.Root
	}
	held := ledger.Held(func(e Entry) bool {
		return e.text("subresource") != "status" && slices.Contains(authors, e.Manager())
	})
	// Server-side apply records an alias under the name that was sent.
	for _, field := range Members(held) {
		if alias != nil && field[0].FieldName != nil && *field[0].FieldName == alias.Plain {
			held.Insert(append(fieldpath.MakePathOrDie(alias.Encoded), field[1:]...))
		}
	}
	return d.Extract(held)
}
