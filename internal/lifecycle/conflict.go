package lifecycle

import (
	"errors"
	"fmt"
	"strings"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// A conflictError lists the fields that a write would take from controllers.
type conflictError struct{ faults []error }

func (e *conflictError) Error() string   { return errors.Join(e.faults...).Error() }
func (e *conflictError) Unwrap() []error { return e.faults }

// standingConflicts returns those of the server's conflicts that may not be
// forced, or nil if all may: the manager yields, the field is computed and has
// a new value, or force_conflicts is set.
func (c *change) standingConflicts(err error, sent, live tree.Object) error {
	if c.config.ForceConflicts {
		return nil
	}
	places := c.placesOfHeldFields(sent, live)
	var faults []error
	for _, cause := range cluster.Causes(err) {
		place := places[cause.Field]
		if !c.isComputedAnew(place, sent, live) && !c.roles().ManagerYields(cause.Manager()) {
			faults = append(faults, conflictFault(cause, place))
		}
	}
	if len(faults) == 0 {
		return nil
	}
	return &conflictError{faults: faults}
}

// placesOfHeldFields maps the server's names for fields to their paths in sent.
func (c *change) placesOfHeldFields(sent, live tree.Object) map[string]tree.Path {
	places := map[string]tree.Path{}
	for _, field := range ownership.Members(ownership.LedgerOf(live).Held(c.roles().Others)) {
		if path, found := c.document(sent).Locate(field); found {
			places[field.String()] = path
		}
	}
	return places
}

func conflictFault(cause cluster.Cause, place tree.Path) error {
	subject, name := "this field", place.String()
	if place == nil {
		name = strings.TrimPrefix(cause.Field, ".")
		subject = name
	}
	return &report.Fault{Path: place, Message: fmt.Sprintf(
		"conflict with the field manager %q, which has set %s to another value. "+
			"To leave the field to that manager, add %q to computed_fields. "+
			"To take it, set force_conflicts = true in the field_manager block. To destroy the object as it is, pass -refresh=false",
		cause.Manager(), subject, name)}
}
