package ownership

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
)

// Members lists the fields of a set, each before those inside it.
func Members(set *fieldpath.Set) []fieldpath.Path {
	var members []fieldpath.Path
	set.Iterate(func(field fieldpath.Path) { members = append(members, field.Copy()) })
	slices.SortFunc(members, fieldpath.Path.Compare)
	return members
}

// Filter returns the fields of a set that match.
func Filter(set *fieldpath.Set, match func(fieldpath.Path) bool) *fieldpath.Set {
	matching := fieldpath.NewSet()
	for _, field := range Members(set) {
		if match(field) {
			matching.Insert(field)
		}
	}
	return matching
}

// Within returns the fields of a set that are at or inside one of the given fields.
func Within(set, fields *fieldpath.Set) *fieldpath.Set {
	return set.Difference(set.RecursiveDifference(fields))
}

// Touches reports whether a set has a field, or one inside it.
func Touches(set *fieldpath.Set, field fieldpath.Path) bool {
	for depth, element := range field {
		if depth == len(field)-1 && set.Members.Has(element) {
			return true
		}
		var found bool
		if set, found = set.Children.Get(element); !found {
			return false
		}
	}
	return len(field) > 0 && !set.Empty()
}

// Dropped returns the fields of a set that leave when a manifest goes from
// before to after. A dropped list item takes along what others put inside it,
// which could not stand alone. So does a dropped struct if before is complete,
// as an imported manifest is: the rest is then its defaults.
func Dropped(set *fieldpath.Set, before, after Document, complete bool) *fieldpath.Set {
	before, after = before.Indexed(), after.Indexed()
	return Filter(set, func(field fieldpath.Path) bool {
		had, kept := before.reach(field), len(after.reach(field))
		if len(had) <= kept {
			return false
		}
		inItem := slices.ContainsFunc(field[kept:len(had)], func(e fieldpath.PathElement) bool { return e.FieldName == nil })
		outermost := before.Schema.At(had[:kept+1])
		return len(had) == len(field) || inItem || complete && outermost.Is(openapi.Object) && !outermost.Open
	})
}

// Pruned returns a live object without what applying sent would remove from it:
// around each field of ours that is not sent, all that nobody else holds any of.
func (d Document) Pruned(ledger Ledger, roles Roles, sent Document) tree.Object {
	d, sent = d.Indexed(), sent.Indexed()
	others := ledger.Held(roles.Others)
	var removals []tree.Edit
	for _, field := range Members(ledger.Held(roles.Ours)) {
		for depth := len(sent.reach(field)) + 1; depth <= len(field); depth++ {
			if path, found := d.Locate(field[:depth]); found && !d.Schema.IsMergeKey(path) && !Touches(others, field[:depth]) {
				removals = append(removals, tree.Edit{Path: path})
				break
			}
		}
	}
	return tree.Edited(d.Root, removals)
}
