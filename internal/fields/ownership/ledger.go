// Package ownership answers who owns which field of an object, and moves fields
// between managers, on structured-merge-diff's field sets. It is pure.
package ownership

import (
	"bytes"
	"encoding/json"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// A Ledger is an object's metadata.managedFields.
type Ledger []Entry

// An Entry is what one manager holds through one kind of request. It stays as
// the server wrote it, so that a ledger written back loses nothing.
type Entry tree.Object

// LedgerOf returns the ledger of a live object.
func LedgerOf(live tree.Object) Ledger {
	entries, _ := kinds.ManagedFields.Get(live).([]any)
	ledger := make(Ledger, len(entries))
	for i, entry := range entries {
		ledger[i], _ = entry.(tree.Object)
	}
	return ledger
}

// LedgerAtApply returns the ledger that an apply to a live object meets. The server records no updates
// of an object that has none, as of a namespace's default account, and invents one at the first apply.
func (d Document) LedgerAtApply() Ledger {
	if ledger := LedgerOf(d.Root); len(ledger) > 0 {
		return ledger
	}
	// Nobody holds what names an object.
	unheld := slices.Concat(kinds.ServerSet, tree.Find(kinds.RefOf(d.Root).Stub(), tree.IsScalar))
	fields := fieldpath.NewSet()
	for _, path := range slices.DeleteFunc(tree.Find(d.Root, tree.IsScalar), unheld.Cover) {
		for field := d.Field(path); len(field) > 0; field = field[:len(field)-1] {
			fields.Insert(field)
		}
	}
	entry := newEntry(unrecorded, "Update", tree.Text(d.Root, "apiVersion"))
	entry["fieldsV1"], _ = EncodeSet(fields) // Its keys come from JSON, so it encodes.
	return Ledger{entry}
}

// Manager returns the name of the entry's field manager.
func (e Entry) Manager() string { return e.text("manager") }

// APIVersion returns the version in which the entry names its fields.
func (e Entry) APIVersion() string { return e.text("apiVersion") }

// ofStatus reports whether the entry records writes to the status. `kubectl certificate approve` makes those too.
func (e Entry) ofStatus() bool {
	return e.text("subresource") == "status" || e.text("subresource") == "approval"
}

func (e Entry) text(key string) string { return tree.Text(tree.Object(e), key) }

// Fields returns the fields that the entry holds.
func (e Entry) Fields() *fieldpath.Set {
	return DecodeSet(e["fieldsV1"])
}

// DecodeSet reads a set in the FieldsV1 format. The server admits no entry that
// it cannot read, so what cannot be read here holds no fields.
func DecodeSet(fieldsV1 any) *fieldpath.Set {
	set := fieldpath.NewSet()
	data, err := json.Marshal(fieldsV1)
	if err != nil || fieldsV1 == nil || set.FromJSON(bytes.NewReader(data)) != nil {
		return fieldpath.NewSet()
	}
	return set
}

// EncodeSet writes a set in the FieldsV1 format.
func EncodeSet(set *fieldpath.Set) (tree.Object, error) {
	data, err := set.ToJSON()
	if err != nil {
		return nil, err
	}
	var fieldsV1 tree.Object
	return fieldsV1, json.Unmarshal(data, &fieldsV1)
}

// Held returns the fields that any of the matching entries holds.
func (l Ledger) Held(match func(Entry) bool) *fieldpath.Set {
	held := fieldpath.NewSet()
	for _, entry := range l {
		if match(entry) {
			held = held.Union(entry.Fields())
		}
	}
	return held
}

// Has reports whether any entry matches.
func (l Ledger) Has(match func(Entry) bool) bool {
	return slices.ContainsFunc(l, match)
}

// AppliedBy reports whether a manager has written the object as the provider does, by server-side apply.
func (l Ledger) AppliedBy(manager string) bool { return l.Has(Roles{Manager: manager}.Ours) }

// Without returns the ledger without the matching entries.
func (l Ledger) Without(match func(Entry) bool) Ledger {
	return slices.DeleteFunc(slices.Clone(l), match)
}

// Entries returns the ledger as the value of metadata.managedFields.
func (l Ledger) Entries() []any {
	entries := make([]any, len(l))
	for i, entry := range l {
		entries[i] = tree.Object(entry)
	}
	return entries
}
