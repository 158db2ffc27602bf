package intent

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
)

// A Conflict is a field, in the server's own path syntax, that another manager has set to another value.
type Conflict struct{ Field, Manager string }

// A ConflictError lists the fields that a write would take from controllers.
type ConflictError struct{ faults []error }

func (e *ConflictError) Error() string   { return errors.Join(e.faults...).Error() }
func (e *ConflictError) Unwrap() []error { return e.faults }

// CheckConflicts returns a [ConflictError] unless all of the conflicts may be
// forced. One may if its manager yields, if the field is computed and has a new
// value, or if force_conflicts is set. Only force_conflicts lets a patch take another's items.
func (c *Change) CheckConflicts(conflicts []Conflict, sent, live tree.Object) error {
	if c.Policy.ForceConflicts {
		return nil
	}
	roles, computed := c.Roles(), c.computed()
	places := placesOf(c.Document(live).LedgerAtApply().Held(roles.Others), c.Document(sent))
	var faults []error
	for _, conflict := range conflicts {
		place := places[conflict.Field]
		isOurs := conflict.Manager == roles.Manager || slices.Contains(roles.Former, conflict.Manager)
		switch {
		case c.Policy.Ownership == Patch && !isOurs && dropsItems(c.Kind.Schema, place, sent, live):
			faults = append(faults, conflict.faultOfItems(place))
		case !roles.ManagerYields(conflict.Manager) && !(tree.Paths{kinds.StampPath, kinds.UnfinishedPath}).Cover(place) && !computed.hasNewValue(place, sent, live):
			faults = append(faults, conflict.fault(place))
		}
	}
	if len(faults) == 0 {
		return nil
	}
	return &ConflictError{faults: faults}
}

// dropsItems reports whether sending the atomic list or map at a place would drop or change one of its live items.
func dropsItems(root *openapi.Schema, place tree.Path, sent, live tree.Object) bool {
	schema := root.At(place)
	switch theirs := root.Lookup(place, sent, live).(type) {
	case []any:
		ours, _ := place.Get(sent).([]any)
		return slices.ContainsFunc(theirs, func(item any) bool {
			return !slices.ContainsFunc(ours, func(own any) bool { return tree.Equal(own, item) })
		})
	case tree.Object:
		ours, _ := place.Get(sent).(tree.Object)
		return slices.ContainsFunc(tree.Keys(theirs), func(key string) bool { return !schema.Names(key) && ours[key] == nil })
	}
	return false
}

func (c Conflict) faultOfItems(place tree.Path) error {
	return &report.Fault{Path: place, Message: fmt.Sprintf(
		"conflict with the field manager %q. Kubernetes replaces this value whole, so the patch would drop or change items that it does not declare as they are. "+
			"To keep them, add them to the manifest. To drop them, set force_conflicts = true in the field_manager block", c.Manager)}
}

// placesOf maps the server's names for fields to their paths in a document.
func placesOf(fields *fieldpath.Set, document ownership.Document) map[string]tree.Path {
	places := map[string]tree.Path{}
	for _, field := range ownership.Members(fields) {
		if path, found := document.Locate(field); found {
			places[field.String()] = path
		}
	}
	return places
}

func (c Conflict) fault(place tree.Path) error {
	subject, name := "this field", place.String()
	if place == nil {
		name = strings.TrimPrefix(c.Field, ".")
		subject = name
	}
	return &report.Fault{Path: place, Message: fmt.Sprintf(
		"conflict with the field manager %q, which has set %s to another value. "+
			"To leave the field to that manager, add %q to computed_fields. "+
			"To take it, set force_conflicts = true in the field_manager block",
		c.Manager, subject, name)}
}
