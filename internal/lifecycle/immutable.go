package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// An immutableError is a refused update that a new object would take.
type immutableError struct {
	// fields are the changed places that the server objects to.
	fields tree.Paths
	reason string
	remedy string
}

func (e *immutableError) Error() string {
	return fmt.Sprintf("%s is immutable: only a new object can take this change. %s\n\n%s",
		cmp.Or(e.fields.String(), "a changed field"), e.remedy, e.reason)
}

// checkSameNeeds catches a change that the server takes and a controller then answers by deleting the object.
func (c *change) checkSameNeeds() error {
	was, needed := c.kind.Rules.Needs(c.before)
	is, stillNeeded := c.kind.Rules.Needs(c.after)
	if !needed || !stillNeeded || was == is {
		return nil
	}
	return &immutableError{fields: c.changedWithin(tree.Paths{kinds.Annotations}), reason: fmt.Sprintf("It was made for %s.", was)}
}

// mayBeImmutable reports whether an update's refusal is worth examining. A
// policy's refusal is not, unless replacement was asked for: deleting the
// object would be a way around the policy.
func (c *change) mayBeImmutable(err error) bool {
	asked := c.config.ReplaceOnImmutable != nil && *c.config.ReplaceOnImmutable
	return c.config.Ownership != Patch && cluster.Unprocessable(err) && (cluster.Reason(err) == cluster.Invalid || asked)
}

// A new CRD would take a manifest that drops a stored version, but only because all its objects would be gone.
var storedVersions = tree.At("status", "storedVersions")

const stillStored = "Objects may still be stored in that version. Keep it in spec.versions until they have been migrated."

// examine tells apart, by dry runs and never by the text of a message, three
// reasons why an update is invalid. The manifest may be invalid in itself. It
// may need a new object, which gives an [immutableError]. Or fields that nobody
// declared may be in its way: it then returns an attempt that passes.
func (c *change) examine(ctx context.Context, live tree.Object, refusal error) (attempt, error) {
	if slices.ContainsFunc(causePaths(refusal), storedVersions.Covers) {
		return attempt{}, &report.Noted{Err: inServersWords(refusal), Note: stillStored}
	}
	_, createErr := c.TryCreate(ctx, c.withoutReserved(c.kind.Sendable(c.whole(live)), live))
	if cluster.Reason(createErr) == cluster.Invalid {
		return attempt{}, createErr
	}
	if way, found := c.keepingInherited(ctx, live); found {
		return way, nil
	}
	alone, err := c.tryAlone(ctx, live)
	if err == nil {
		if way, found := c.clearingLeftovers(ctx, live, alone); found {
			return way, nil
		}
	}
	// The quota is checked after all else, and deleting the object frees its share.
	if cluster.Unprocessable(err) && (cluster.Reason(createErr) == cluster.ObjectConflict || cluster.OverQuota(createErr)) {
		return attempt{}, &immutableError{fields: c.changedWithin(causePaths(refusal)), reason: "The server says: " + inServersWords(refusal).Error()}
	}
	for _, probeErr := range []error{createErr, err} {
		if isNoVerdict(probeErr) {
			return attempt{}, probeErr
		}
	}
	return attempt{}, refusal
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

// changedWithin narrows an objection, often to all of spec, down to what changed.
func (c *change) changedWithin(objected tree.Paths) tree.Paths {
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
		immutable.remedy = "Undo the change, or set replace_on_immutable = true to have the object deleted, with any data it holds, and created again. " +
			"This stops a destroy too, which plans first."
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
