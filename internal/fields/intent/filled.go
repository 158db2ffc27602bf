package intent

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// filledIn returns the blanks of a fitted manifest that a controller has filled, which are left to it.
// What we, an installer or a person wrote there is not. Ours are all the names that we have written under.
func filledIn(kind morph.Kind, declared, live tree.Object, ours ...string) tree.Paths {
	blanks := kind.Rules.Blanks(declared)
	if len(blanks) == 0 {
		return nil
	}
	roles := ownership.Roles{Former: append([]string{ownership.OldProviders, ownership.Helm}, ours...)}
	controlled, document := ownership.LedgerOf(live).Held(roles.Controls), Document(kind, declared)
	return slices.DeleteFunc(blanks, func(place tree.Path) bool {
		return tree.IsZero(place.Get(live)) || !controlled.Has(document.Field(place))
	})
}

// filled returns the places that a write must neither send nor claim.
func (d drafter) filled() tree.Paths {
	c := d.change
	ours := append(c.managers().formerNames(), c.Policy.Manager)
	return filledIn(c.Kind, c.WriteOnly.over(c.Declared), d.live, ours...)
}

func (d drafter) filledFields() *fieldpath.Set {
	fields := fieldpath.NewSet()
	for _, place := range d.filled() {
		fields.Insert(d.change.Document(d.live).Field(place))
	}
	return fields
}
