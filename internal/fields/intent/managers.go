package intent

import (
	"slices"

	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// managers works out which field managers a change may take fields from.
type managers struct {
	policy Policy
	prior  *Prior
}

func (c *Change) managers() managers { return managers{policy: c.Policy, prior: c.Prior} }

// Roles says which field manager is ours, and which others this change may take fields from.
func (c *Change) Roles() ownership.Roles {
	roles := ownership.Roles{Manager: c.Policy.Manager}
	if c.TakesOver() {
		roles.Former = []string{ownership.OldProviders}
		if c.Prior != nil {
			roles.Former = append(roles.Former, c.Prior.Baseline.Authors...)
		} else {
			roles.Former = append(roles.Former, ownership.Helm)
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

// InOtherShape returns those of our own field managers, present and former,
// whose fields are recorded in an API version that names them differently than
// live does. Only the server can convert such a set, which it does when that
// manager applies. Until then it must not be united with any other.
func (c *Change) InOtherShape(live tree.Object) []string {
	ledger, document := ownership.LedgerOf(live), c.Document(live)
	return slices.DeleteFunc(append(c.managers().formerNames(), c.Policy.Manager), func(name string) bool {
		fields := ledger.Held(func(e ownership.Entry) bool {
			return ownership.Roles{Manager: name}.Ours(e) && e.APIVersion() != live["apiVersion"]
		})
		return ownership.Filter(fields, document.Holds).Equals(fields)
	})
}

// WrittenByTerraform reports whether a resource of this provider may have
// written an object, under the default manager's name or the given one.
func WrittenByTerraform(live tree.Object, manager string) bool {
	if ownership.Noted(live, kinds.StampAnnotation) != "" {
		return true
	}
	ledger := ownership.LedgerOf(live)
	return ledger.AppliedBy(manager) || ledger.AppliedBy(DefaultManager)
}
