package intent

import (
	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/fields/ownership"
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
