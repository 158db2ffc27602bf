package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/drift"
	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/tree"
)

// An immutableError is a refused update that a new object would take.
type immutableError struct {
	// fields are the changed places that the server objects to.
	fields  tree.Paths
	refusal error
	remedy  string
}

func (e *immutableError) Error() string {
	return fmt.Sprintf("%s is immutable: only a new object can take this change. %s\n\nThe server says: %v",
		cmp.Or(e.fields.String(), "a changed field"), e.remedy, inServersWords(e.refusal))
}

// mayBeImmutable reports whether an update's refusal is worth examining. A
// policy's refusal is not, unless replacement was asked for: deleting the
// object would be a way around the policy.
func (c *change) mayBeImmutable(err error) bool {
	asked := c.config.ReplaceOnImmutable != nil && *c.config.ReplaceOnImmutable
	return c.config.Ownership != Patch && cluster.Unprocessable(err) && (cluster.Reason(err) == cluster.Invalid || asked)
}

// examine tells apart, by dry runs and never by the text of a message, three
// reasons why an update is invalid. The manifest may be invalid in itself. It
// may need a new object, which gives an [immutableError]. Or fields that nobody
// declared may be in its way, and are returned for removal.
func (c *change) examine(ctx context.Context, live tree.Object, refusal error) (*fieldpath.Set, error) {
	_, createErr := c.TryCreate(ctx, c.withoutReserved(c.kind.Sendable(c.whole(live)), live))
	if cluster.Reason(createErr) == cluster.Invalid {
		return nil, createErr
	}
	alone, err := c.tryAlone(ctx, live)
	switch {
	case err == nil:
		if leftovers := c.leftovers(live, alone, refusal); !leftovers.Empty() {
			return leftovers, nil
		}
	case cluster.Unprocessable(err) && cluster.Reason(createErr) == cluster.ObjectConflict:
		return nil, &immutableError{fields: c.objectedTo(refusal), refusal: refusal}
	}
	for _, probeErr := range []error{createErr, err} {
		if reason := cluster.Reason(probeErr); reason == cluster.Passing || reason == cluster.Interrupted {
			return nil, probeErr
		}
	}
	return nil, refusal
}

// withoutReserved leaves out the values that the old object holds and would free.
func (c *change) withoutReserved(body, old tree.Object) tree.Object {
	var held []any
	var edits []tree.Edit
	for _, pattern := range c.kind.Rules.Reserved {
		for _, place := range pattern.Expand(old) {
			held = append(held, place.Get(old))
		}
	}
	for _, pattern := range c.kind.Rules.Reserved {
		for _, place := range pattern.Expand(body) {
			if slices.ContainsFunc(held, func(v any) bool { return tree.Equal(v, place.Get(body)) }) {
				edits = append(edits, tree.Edit{Path: place})
			}
		}
	}
	return tree.Edited(body, edits)
}

// leftovers returns the fields that the object has but would not have from the
// manifest alone, and that are no one's, or that the server objects to and no controller's.
func (c *change) leftovers(live, alone tree.Object, refusal error) *fieldpath.Set {
	ledger, roles, document := ownership.LedgerOf(live), c.roles(), c.document(live)
	held, controlled := ledger.Held(roles.Others), ledger.Held(roles.Controls)
	objected, leftovers := causePaths(refusal), fieldpath.NewSet()
	for _, d := range drift.Compare(c.shape(live, Settings{}), alone, c.kind.Schema) {
		path := d.Lacking
		if path == nil || len(c.kind.Schema.Unit(path, live)) < len(path) {
			continue
		}
		field := document.Field(path)
		if !ownership.Touches(held, field) || objected.Overlap(path) && !ownership.Touches(controlled, field) {
			leftovers.Insert(field)
		}
	}
	return leftovers
}

// objectedTo narrows the server's objection, often to all of spec, down to what changed.
func (c *change) objectedTo(refusal error) tree.Paths {
	objected := causePaths(refusal)
	var fields tree.Paths
	for _, change := range c.changes() {
		if c.prior != nil && objected.Overlap(change.Path) {
			fields = append(fields, change.Path)
		}
	}
	if len(fields) == 0 {
		return objected
	}
	return fields
}

// replaces decides what becomes of an immutable change: nil plans a replacement.
func (c *change) replaces(immutable *immutableError, live tree.Object) error {
	allowed := !c.kind.Rules.HoldsData(live)
	if c.config.ReplaceOnImmutable != nil {
		allowed = *c.config.ReplaceOnImmutable
	}
	switch {
	case !allowed:
		immutable.remedy = "Undo the change, or set replace_on_immutable = true to have the object deleted, with any data it holds, and created again."
	case c.prior.DeletionPolicy == Keep || c.prior.Ownership == Patch:
		immutable.remedy = `As last applied, this resource never deletes its object, whatever replace_on_immutable says. ` +
			`Apply another deletion_policy or ownership first.`
	default:
		return nil
	}
	return immutable
}

// withRemedy completes an immutable change that was found when it was too late to plan a replacement.
func withRemedy(err error, remedy string) error {
	if immutable, found := errors.AsType[*immutableError](err); found {
		immutable.remedy = remedy
	}
	return err
}
