package ownership

import (
	"cmp"
	"maps"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"
)

// A Transfer changes who holds fields. It changes no value, but our next apply
// removes each field that we hold and no longer send. That one mechanism
// serves a takeover, a rename, and the removal of what others added.
type Transfer struct {
	// Claimed fields become ours, and the yielding managers lose them.
	Claimed *fieldpath.Set
	// Released fields are lost to the yielding managers, and become nobody's.
	Released *fieldpath.Set
	// Seized fields are claimed ones that controllers lose too. It may be nil.
	Seized *fieldpath.Set
	// Disowned fields stop being ours, so that our next apply leaves them in place. They go to a manager
	// that always yields. It may be nil.
	Disowned *fieldpath.Set
	// SparesPeople means that those who wrote with kubectl lose no field, since the object may be theirs.
	SparesPeople bool
	// APIVersion is the version in which the fields are named. Those that we hold already must have the same names there.
	APIVersion string
}

// IsEmpty reports whether no field changes hands.
func (t Transfer) IsEmpty() bool {
	return t.Claimed.Empty() && t.Released.Empty() && isEmpty(t.Disowned)
}

func isEmpty(set *fieldpath.Set) bool { return set == nil || set.Empty() }

// After returns the ledger as it stands after a transfer.
func (l Ledger) After(transfer Transfer, roles Roles) (Ledger, error) {
	if transfer.IsEmpty() {
		return l, nil
	}
	entries := slices.Clone(l)
	if !l.Has(roles.Ours) {
		entries = append(entries, newEntry(roles.Manager, "Apply", transfer.APIVersion))
	}
	if !isEmpty(transfer.Disowned) && !l.Has(transfer.keepsDisowned) {
		entries = append(entries, newEntry(unrecorded, "Update", transfer.APIVersion))
	}
	var after Ledger
	for _, entry := range entries {
		fields := transfer.fieldsOf(entry, roles)
		if fields.Empty() {
			continue
		}
		encoded, err := EncodeSet(fields)
		if err != nil {
			return nil, err
		}
		entry = maps.Clone(entry)
		if entry["fieldsV1"] = encoded; roles.Ours(entry) {
			entry["apiVersion"] = transfer.APIVersion
		}
		after = append(after, entry)
	}
	return after, nil
}

func newEntry(manager, operation, apiVersion string) Entry {
	return Entry{"manager": manager, "operation": operation, "apiVersion": apiVersion, "fieldsType": "FieldsV1"}
}

// keepsDisowned picks the entry that takes the disowned fields. They need an
// owner, or the server would remove them along with our last field beside them.
func (t Transfer) keepsDisowned(e Entry) bool {
	return Unrecorded(e) && e.APIVersion() == t.APIVersion
}

func (t Transfer) fieldsOf(entry Entry, roles Roles) *fieldpath.Set {
	fields, disowned := entry.Fields(), cmp.Or(t.Disowned, fieldpath.NewSet())
	switch {
	case roles.Ours(entry):
		return fields.Union(t.Claimed).Difference(disowned)
	case roles.Yields(entry) && (!t.SparesPeople || !byHand(entry.Manager())):
		fields = fields.Difference(t.Claimed).Difference(t.Released)
	case t.Seized != nil:
		fields = fields.Difference(t.Seized)
	}
	if t.keepsDisowned(entry) {
		fields = fields.Union(disowned)
	}
	return fields
}
