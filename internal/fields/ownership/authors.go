package ownership

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// OldProviders is the manager of hashicorp/kubernetes's typed resources and of kubectl_manifest.
const OldProviders = "HashiCorp"

// isInstaller reports whether a manager writes what a person wrote.
func isInstaller(manager string) bool {
	return slices.Contains([]string{OldProviders, Terraform, Helm, unrecorded}, manager) || strings.HasPrefix(manager, helmProvider)
}

// Inherited reports whether an entry is that of one of those providers.
func Inherited(e Entry) bool { return e.Manager() == OldProviders }

// Unrecorded reports whether an entry holds the fields that no present manager has asked for.
func Unrecorded(e Entry) bool { return e.Manager() == unrecorded }

// Configures reports whether an entry may hold what someone has asked for, as against what Kubernetes notes.
func Configures(e Entry) bool {
	return !e.ofStatus() && e.Manager() != rolloutRestart && !isComponent(e.Manager())
}

// Authors names the managers that wrote an object for a person: kubectl, the
// known installers, and whoever else holds most of it. That last guess is what
// finds a script or a GitOps tool. It is not made for an object that a controller owns, or whose
// maker is known: who holds most of that may be an operator that has filled it with data.
func Authors(live tree.Object) []string {
	var authors []string
	entries := LedgerOf(live).Without(func(e Entry) bool { return !Configures(e) })
	for _, entry := range entries {
		if manager := entry.Manager(); byHand(manager) || isInstaller(manager) {
			authors = append(authors, manager)
		}
	}
	if len(entries) > 0 && !kinds.IsControlled(live) && !entries.Has(isMaker) {
		// Controllers annotate what others made, so metadata counts only where nobody else is known.
		largest := slices.MaxFunc(entries, func(a, b Entry) int { return cmp.Or(bodySize(a)-bodySize(b), a.Fields().Size()-b.Fields().Size()) })
		if bodySize(largest) > 0 || len(authors) == 0 {
			authors = append(authors, largest.Manager())
		}
	}
	slices.Sort(authors)
	return slices.Compact(authors)
}

// isMaker reports whether an entry is that of a tool which writes whole objects.
func isMaker(e Entry) bool {
	manager := e.Manager()
	return isInstaller(manager) && !Unrecorded(e) || manager == "kubectl-create" || byHand(manager) && e.text("operation") == "Apply"
}

func bodySize(e Entry) int { return e.Fields().RecursiveDifference(notBody).Size() }

// BelongsToController reports whether an object is not for people to manage: it
// has a controlling owner, or only Kubernetes's own components have written it.
func BelongsToController(live tree.Object) bool {
	ref, ledger := kinds.RefOf(live), LedgerOf(live)
	writersAreKnown := len(ledger) > 0 || ref.Name == kinds.For(ref.GroupKind()).Stock
	return kinds.IsControlled(live) || writersAreKnown && !ledger.Has(func(e Entry) bool { return !isComponent(e.Manager()) })
}

func isComponent(manager string) bool {
	return slices.Contains([]string{"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet"}, manager)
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
	tree.Paths{tree.At("metadata", "generateName")}.Delete(written)
	kinds.DropNotes(written)
	return written
}

func (d Document) authored(alias *kinds.Alias) tree.Object {
	ledger, authors := LedgerOf(d.Root), Authors(d.Root)
	if len(ledger) == 0 {
		return d.Root
	}
	held := ledger.Held(func(e Entry) bool {
		return !e.ofStatus() && slices.Contains(authors, e.Manager())
	})
	// Server-side apply records an alias under the name that was sent.
	for _, field := range Members(held) {
		if alias != nil && field[0].FieldName != nil && *field[0].FieldName == alias.Plain {
			held.Insert(append(fieldpath.MakePathOrDie(alias.Encoded), field[1:]...))
		}
	}
	return d.Extract(held)
}
