package ownership

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

const (
	clientSideApply = "kubectl-client-side-apply"
	// A rollout restart leaves an annotation whose removal would restart the pods again.
	rolloutRestart = "kubectl-rollout"
)

// A Survey looks for the undeclared fields of an object.
type Survey struct {
	Live     Document
	Declared Document
	Roles    Roles
	// Spared reports whether a place in Live is left to others.
	Spared func(tree.Path) bool
}

// ManualEdits returns, by manager, the undeclared fields that only people hold.
func (s Survey) ManualEdits() map[string]*fieldpath.Set {
	ledger := LedgerOf(s.Live.Root)
	if !ledger.Has(s.isManual) {
		return nil
	}
	kept := ledger.Held(func(e Entry) bool { return !s.isManual(e) })
	for _, entry := range ledger {
		if s.isManual(entry) {
			kept = kept.Union(s.wanted(entry))
		}
	}
	edits := map[string]*fieldpath.Set{}
	for _, entry := range ledger {
		if !s.isManual(entry) || edits[entry.Manager()] != nil {
			continue
		}
		held := ledger.Held(func(e Entry) bool { return s.isManual(e) && e.Manager() == entry.Manager() })
		added := Filter(held, func(field fieldpath.Path) bool { return s.Live.Holds(field) && !Touches(kept, field) })
		if len(s.Live.Outermost(added)) > 0 {
			edits[entry.Manager()] = added
		}
	}
	return edits
}

// Undeclared returns the undeclared fields that only we hold.
func (s Survey) Undeclared() *fieldpath.Set {
	ledger := LedgerOf(s.Live.Root)
	if !ledger.Has(func(e Entry) bool { return s.Roles.Ours(e) && !surelyDeclared(e["fieldsV1"], s.Declared.Root) }) {
		return fieldpath.NewSet()
	}
	others := ledger.Held(s.Roles.Others)
	return Filter(ledger.Held(s.Roles.Ours), func(field fieldpath.Path) bool {
		path, isLive := s.Live.Locate(field)
		return isLive && !s.Declared.Holds(field) && !Touches(others, field) && !kinds.StampPath.Covers(path) && !s.Spared(path)
	})
}

func (s Survey) isManual(e Entry) bool {
	return s.Roles.Yields(e) && byHand(e.Manager()) && e.Manager() != rolloutRestart
}

// wanted returns the fields of a person's entry that are no edit. Client-side
// apply holds the server's defaults too; its annotation tells which those are.
func (s Survey) wanted(e Entry) *fieldpath.Set {
	applied := Document{Root: LastApplied(s.Live.Root), Schema: s.Live.Schema}.Indexed()
	return Filter(e.Fields(), func(field fieldpath.Path) bool {
		path, _ := s.Live.Locate(field)
		isDefault := e.Manager() == clientSideApply && !applied.Holds(field) && s.Declared.Holds(EnclosingItem(field))
		return isDefault || s.Declared.Holds(field) || kinds.LastApplied.Covers(path) || kinds.StampPath.Covers(path) || kinds.UnfinishedPath.Covers(path) || s.Spared(path)
	})
}

// IsStamp reports whether a field is the provider's own annotation.
func (d Document) IsStamp(field fieldpath.Path) bool {
	path, _ := d.Locate(field)
	return kinds.StampPath.Covers(path)
}

// EnclosingItem returns the innermost list item around a field, or the root.
func EnclosingItem(field fieldpath.Path) fieldpath.Path {
	for len(field) > 0 && field[len(field)-1].FieldName != nil {
		field = field[:len(field)-1]
	}
	return field
}

// Outermost names the fields of a set for people: a list item stands for all inside it.
func (d Document) Outermost(set *fieldpath.Set) tree.Paths {
	var places tree.Paths
	for _, field := range Members(set) {
		path, found := d.Locate(field)
		// Members puts the fields inside a place right after it.
		if !found || len(places) > 0 && places[len(places)-1].Covers(path) {
			continue
		}
		if isItem := field[len(field)-1].FieldName == nil; isItem || d.IsAtomic(path) {
			places = append(places, path)
		}
	}
	return slices.Clip(places)
}

// LastApplied returns the manifest that client-side apply recorded in an object, or nil.
func LastApplied(live tree.Object) tree.Object {
	text, _ := kinds.LastApplied.Get(live).(string)
	var manifest tree.Object
	if json.Unmarshal([]byte(text), &manifest) != nil {
		return nil
	}
	return manifest
}

// Leaves names the single values among the fields of a set, merge keys apart.
func (d Document) Leaves(set *fieldpath.Set) tree.Paths {
	var places tree.Paths
	for _, field := range Members(set) {
		if path, found := d.Locate(field); found && d.IsAtomic(path) && !d.Schema.IsMergeKey(path) {
			places = append(places, path)
		}
	}
	return places
}
