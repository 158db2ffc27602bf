package intent

import (
	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/fields/drift"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// A move from a resource of hashicorp/kubernetes leaves that resource's field manager in state, so the
// first apply is a write under a new name. It removes only what the old configuration declared and the
// manifest drops. All else stays as it is.

// replicas stays if a manifest leaves it out, as it does under a typed resource.
var replicas = fieldpath.MakePathOrDie("spec", "replicas")

// IsMove reports whether this is the first write after such a move.
func (c *Change) IsMove() bool {
	return c.Prior != nil && c.Prior.Baseline.Moved && c.Prior.Baseline.TakeOver
}

// Moved is [Imported] for a resource that has come from another provider.
func Moved(kind morph.Kind, live tree.Object, policy Policy) (tree.Object, Baseline) {
	guess, isTyped := Document(kind, live).Written(kind.Rules.Alias), policy.Manager == ownership.OldProviders
	if isTyped {
		guess = typedManifest(kind, live)
	}
	// A value that is masked from the start matches whatever the object has.
	manifest, baseline := asLive(kind, live, MaskedForMove(guess, nil))
	baseline.Moved = isTyped
	return MaskedForMove(manifest, policy.Sensitive(kind)), baseline
}

// MaskedForMove returns a manifest with placeholders for its free text and at the sensitive paths. State
// has no sensitivity marks between a move and the first apply, so a plan may print all that it holds.
func MaskedForMove(manifest tree.Object, sensitive tree.Paths) tree.Object {
	return masked(manifest, append(kinds.FreeText(kinds.RefOf(manifest).GroupKind(), manifest), sensitive...))
}

// StartsFromGuess reports whether Terraform's diff cannot show what a takeover changes, because the manifest in
// state is a guess at a typed resource or has placeholders.
func (c *Change) StartsFromGuess() bool {
	return c.IsMove() || c.Prior != nil && c.TakesOver() && len(morph.Placeholders(c.Prior.Manifest)) > 0
}

// isMadeAlready reports whether the object has a value that the manifest seems to change in a move. That is
// so where the old configuration spelled a default out, had a set in another order, or left replicas out.
func (c *Change) isMadeAlready(change drift.Change) bool {
	schema, path := c.Kind.Schema.At(change.Path), change.Path
	before, declared, live := path.Get(c.Before), path.Get(c.After), c.Kind.Schema.Translator(c.After, c.Prior.Seen).Lookup(path)
	switch {
	case change.Removed:
		return c.Document(c.Before).Field(path).Equals(replicas)
	case tree.IsScalar(declared):
		return drift.SameScalar(declared, live, schema)
	}
	return schema.IsAtomic(declared) && isUnitWrittenAs(c.Kind, path, declared, live) && (before == nil || isUnitWrittenAs(c.Kind, path, before, declared))
}

// typedManifest returns the manifest that stands for a typed resource's configuration. It has what
// others have set outside metadata too, since ignore_changes keeps only the values that state has.
func typedManifest(kind morph.Kind, live tree.Object) tree.Object {
	document, ledger := Document(kind, live), ownership.LedgerOf(live)
	own := ledger.Held(ownership.Inherited)
	others := ledger.Held(ownership.Configures).RecursiveDifference(fieldpath.NewSet(fieldpath.MakePathOrDie("metadata")))
	manifest := document.Extract(own.Union(others).Union(fieldpath.NewSet(replicas)))
	kinds.DropNotes(manifest)
	dropTypedDefaults(manifest, kind.Schema)
	return morph.Merge(manifest, kinds.RefOf(live).Stub(), kind.Schema)
}

// takenAlong returns the fields that a moved patch takes from its old manager. Other resources may write
// under that name too, so it leaves them their fields, and the list items that hold those.
func (d drafter) takenAlong(ledger ownership.Ledger, before, after ownership.Document) *fieldpath.Set {
	live := d.change.Document(d.live)
	held := ledger.Held(func(e ownership.Entry) bool {
		return e.Manager() == d.change.Prior.Policy.Manager || ownership.Unrecorded(e)
	})
	own := ownership.Filter(held, func(field fieldpath.Path) bool { return after.Holds(field) || !live.Holds(field) }).
		Union(ownership.Dropped(held, before, after, false))
	rest := held.Difference(own)
	return ownership.Filter(own, func(field fieldpath.Path) bool {
		if path, found := live.Locate(field); found && live.Schema.IsMergeKey(path) {
			field = field[:len(field)-1]
		}
		return !ownership.Touches(rest, field)
	})
}

// asTyped returns the edits that keep the atomic values of a body as the old provider wrote them, for as
// long as the manifest says the same of them. No other manager can hold a part of such a value.
func (d drafter) asTyped(body tree.Object, differences []drift.Difference) []tree.Edit {
	c := d.change
	if !c.Prior.Baseline.Moved {
		return nil
	}
	var edits []tree.Edit
	var judged tree.PathSet
	live := c.Kind.Schema.Translator(body, d.live)
	for _, difference := range differences {
		unit := c.Kind.Schema.Unit(difference.Path, body)
		if judged.Cover(unit) {
			continue
		}
		judged.Add(unit)
		declared, before := unit.Get(body), d.before.Lookup(unit)
		if isUnitWrittenAs(c.Kind, unit, declared, live.Lookup(unit)) && (before == nil && c.IsMove() || isUnitWrittenAs(c.Kind, unit, before, declared)) {
			edits = append(edits, tree.Edit{Path: unit, Value: live.Lookup(unit)})
		}
	}
	return edits
}

// isUnitWrittenAs is [isWrittenAs] for the atomic list or struct at a path.
func isUnitWrittenAs(kind morph.Kind, unit tree.Path, declared, live any) bool {
	name, _ := unit[len(unit)-1].(tree.Key)
	schema := kind.Schema.At(unit)
	return tree.Len(declared) > 0 && tree.Len(live) > 0 && (schema == nil || !schema.Open) && isWrittenAs(declared, live, string(name), schema)
}
