package lifecycle

import (
	"slices"

	"terraform-provider-kubernetes/internal/ownership"
)

// roles says who yields to this change.
func (c *change) roles() ownership.Roles {
	roles := ownership.Roles{Manager: c.config.Manager}
	if c.takesOver() {
		roles.Former = []string{ownership.OldProviders}
		if c.prior != nil {
			roles.Former = append(roles.Former, c.prior.Memory.Authors...)
		}
	}
	roles.Former = append(roles.Former, c.formerNames()...)
	return roles
}

// formerNames returns the other field managers under which this resource may hold fields.
func (c *change) formerNames() []string {
	if c.prior == nil {
		return nil
	}
	names := slices.Clone(c.prior.Memory.OtherNames)
	if c.isRenamed() {
		names = append(names, c.prior.Manager)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == c.config.Manager })
}

// takesOver reports whether this is our first write to an object that others made.
func (c *change) takesOver() bool {
	if c.prior == nil {
		return c.config.Ownership == Adopt
	}
	return (c.prior.Memory.TakeOver || c.prior.Manifest == nil) && c.config.Ownership != Patch
}

// isRenamed is false for a patch on an imported object: the default name in its state was never ours.
func (c *change) isRenamed() bool {
	return c.prior != nil && c.prior.Manager != c.config.Manager &&
		(c.config.Ownership != Patch || c.prior.Ownership == Patch || !c.prior.Memory.TakeOver)
}
