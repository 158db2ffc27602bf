package intent

import (
	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/fields/drift"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/tree"
)

// ManualEdits returns the fields that the refresh found people to have added,
// and that the configuration has not taken up since.
func (c *Change) ManualEdits() *fieldpath.Set {
	fields := fieldpath.NewSet()
	if c.Prior == nil || len(c.Prior.Baseline.ManualEdits) == 0 {
		return fields
	}
	for _, encoded := range c.Prior.Baseline.ManualEdits {
		fields = fields.Union(ownership.DecodeSet(encoded))
	}
	declared, seen := c.Document(c.WriteOnly.over(c.Declared)), c.Document(c.Prior.Seen)
	isLeft := c.Policy.leftToOthers(c.Kind)
	spared := ownership.Filter(fields, func(field fieldpath.Path) bool {
		path, _ := seen.Locate(field)
		return declared.Holds(field) || isLeft(path)
	})
	return ownership.Filter(fields, func(field fieldpath.Path) bool { return !ownership.Touches(spared, field) })
}

// reverted returns the edits by hand that this change removes.
func (c *Change) reverted() *fieldpath.Set {
	if !c.Policy.RevertManualEdits {
		return fieldpath.NewSet()
	}
	return c.ManualEdits()
}

// Undeclared returns the fields that only we hold, that state does not declare,
// and that the configuration does not declare either.
func (c *Change) Undeclared() *fieldpath.Set {
	if c.Prior == nil || c.Prior.Baseline.Undeclared == nil {
		return fieldpath.NewSet()
	}
	declared := c.Document(c.WriteOnly.over(c.Declared))
	return ownership.Filter(ownership.DecodeSet(c.Prior.Baseline.Undeclared), func(field fieldpath.Path) bool { return !declared.Holds(field) })
}

// Discarded returns the fields that this change removes although the manifest in state does not have them.
func (c *Change) Discarded() *fieldpath.Set { return c.reverted().Union(c.Undeclared()) }

// MirroredCopies returns the server's copies of mirrored fields, from which it
// would put back a value that the change takes away.
func (c *Change) MirroredCopies(live tree.Object) *fieldpath.Set {
	copies, toLive := fieldpath.NewSet(), c.Kind.Schema.Translator(c.After, live)
	for _, change := range c.Changes {
		twin := c.twinOf(change.Path)
		place, found := toLive.Translate(twin)
		if twin == nil || !found || place.Get(live) == nil {
			continue
		}
		if harmless := place.Get(live) == c.Kind.Rules.Mirror.Default && tree.IsZero(change.Path.Get(c.After)); !harmless {
			copies.Insert(c.Document(live).Field(place))
		}
	}
	if copies.Empty() {
		return copies
	}
	spared := c.Roles().Controls
	if c.Policy.Ownership == Patch {
		spared = c.Roles().Others
	}
	return copies.Difference(ownership.LedgerOf(live).Held(spared))
}

// twinOf returns the other field of a mirrored pair, such as serviceAccount for serviceAccountName, if
// the manifest does not declare it and the server would take a value from it.
func (c *Change) twinOf(changed tree.Path) tree.Path {
	mirror, parent := c.Kind.Rules.Mirror, changed[:len(changed)-1]
	if mirror == nil || !tree.IsZero(parent.Child(mirror.Current).Get(c.After)) {
		return nil
	}
	twin, isMirrored := mirror.TwinOf(changed[len(changed)-1])
	if !isMirrored || !c.Kind.Schema.At(parent).Names(string(twin)) || parent.Child(twin).Get(c.After) != nil {
		return nil
	}
	return parent.Child(twin)
}

// Removable returns the undeclared fields of a live object that may be removed if they block the
// change. They are the fields that live has and alone lacks, where alone is what the server makes of
// the manifest by itself. A controller's field is included only if it lies inside a value that the
// manifest drops.
func (c *Change) Removable(live, alone tree.Object) *fieldpath.Set {
	document, kept := c.Document(live), ownership.LedgerOf(live).Held(c.Roles().Controls)
	removable := fieldpath.NewSet()
	for _, d := range drift.Compare(c.Kind.Content(live, false), alone, c.Kind.Schema) {
		field := document.Field(d.Lacking)
		if len(field) == 0 || len(field) != len(d.Lacking) {
			continue
		}
		dropped := c.Document(c.Before).Holds(field) && !c.Document(c.After).Holds(field) && !document.IsAtomic(d.Lacking)
		if dropped || !ownership.Touches(kept, field) {
			removable.Insert(field)
		}
	}
	return removable
}

// OthersLose names the places among removed fields that someone else set on purpose, and that no diff shows.
func (c *Change) OthersLose(removed *fieldpath.Set, live tree.Object) tree.Paths {
	holders := c.Roles().Controls
	if c.Prior == nil {
		holders = ownership.Anyone
	}
	return c.Document(live).Outermost(ownership.Within(c.ManualEdits().Union(ownership.LedgerOf(live).Held(holders)), removed))
}
