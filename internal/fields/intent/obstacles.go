package intent

import (
	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/fields/drift"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/tree"
)

// Obstacles finds the undeclared fields of a live object that stand in the way of a change.
type Obstacles struct {
	Change *Change
	Live   tree.Object
}

// MirroredCopies returns the server's copies of mirrored fields, from which it
// would put back a value that the change takes away.
func (o Obstacles) MirroredCopies() *fieldpath.Set {
	c, live := o.Change, o.Live
	copies, toLive := fieldpath.NewSet(), c.Kind.Schema.Translator(c.After, live)
	for _, change := range c.Changes {
		twin := o.twinOf(change.Path)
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
func (o Obstacles) twinOf(changed tree.Path) tree.Path {
	c := o.Change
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
func (o Obstacles) Removable(alone tree.Object) *fieldpath.Set {
	c, live := o.Change, o.Live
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
func (o Obstacles) OthersLose(removed *fieldpath.Set) tree.Paths {
	c, live := o.Change, o.Live
	holders := c.Roles().Controls
	if c.Prior == nil {
		holders = ownership.Anyone
	}
	return c.Document(live).Outermost(ownership.Within(c.ManualEdits().Union(ownership.LedgerOf(live).Held(holders)), removed))
}
