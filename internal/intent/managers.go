package intent

import (
	"slices"

	"terraform-provider-kubernetes/internal/ownership"
)

// managers works out which field managers a change may take fields from.
type managers struct {
	policy Policy
	prior  *Prior
}

func (c *Change) managers() managers { return managers{policy: c.Policy, prior: c.Prior} }

// Roles says who yields to this change.
func (c *Change) Roles() ownership.Roles {
	roles := ownership.Roles{Manager: c.Policy.Manager}
	if c.TakesOver() {
		roles.Former = []string{ownership.OldProviders}
		if c.Prior != nil {
			roles.Former = append(roles.Former, c.Prior.Baseline.Authors...)
		}
	}
	roles.Former = append(roles.Former, c.managers().formerNames()...)
	return roles
}

// TakesOver reports whether this is our first write to an object that others made.
func (c *Change) TakesOver() bool {
	if c.Prior == nil {
		return c.Policy.Ownership == Adopt
	}
	return (c.Prior.Baseline.TakeOver || c.Prior.Manifest == nil) && c.Policy.Ownership != Patch
}

// formerNames returns the other field managers under which this resource may hold fields.
func (m managers) formerNames() []string {
	if m.prior == nil {
		return nil
	}
	names := slices.Clone(m.prior.Baseline.OtherNames)
	if m.isRenamed() {
		names = append(names, m.prior.Policy.Manager)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == m.policy.Manager })
}

// isRenamed is false for a patch on an imported object: the default name in its state was never ours.
func (m managers) isRenamed() bool {
	return m.prior != nil && m.prior.Policy.Manager != m.policy.Manager &&
		(m.policy.Ownership != Patch || m.prior.Policy.Ownership == Patch || !m.prior.Baseline.TakeOver)
}
