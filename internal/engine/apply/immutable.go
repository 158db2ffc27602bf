package apply

import (
	"cmp"
	"errors"
	"fmt"

	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/tree"
)

// An ImmutableError means that the server refuses an update, but would accept the manifest as a new
// object.
type ImmutableError struct {
	// Fields are the changed places that the server objects to.
	Fields tree.Paths
	reason string
	remedy string
}

func (e *ImmutableError) Error() string {
	return fmt.Sprintf("%s is immutable: only a new object can take this change. %s\n\n%s",
		cmp.Or(e.Fields.String(), "a changed field"), e.remedy, e.reason)
}

// AllowReplacement is the remedy where only replace_on_immutable stands in the way.
const AllowReplacement = "Undo the change, or set replace_on_immutable = true to have the object deleted, with any data it holds, and created again."

// WithRemedy completes an [ImmutableError] with what to do about it. Any other error stays as it is.
func WithRemedy(err error, remedy string) error {
	if immutable, found := errors.AsType[*ImmutableError](err); found {
		immutable.remedy = remedy
	}
	return err
}

// checkInPlace catches a change that the server would accept but not carry out, such as dropping a
// Service's clusterIP = "None". Such a change needs a new object too.
func checkInPlace(c *intent.Change) error {
	if field, reason := c.Kind.Rules.OnlyAnew(c.Before, c.After); field != nil && c.Policy.Ownership != intent.Patch {
		return &ImmutableError{Fields: tree.Paths{field}, reason: reason}
	}
	return nil
}

// mayBeImmutable reports whether an update's refusal is worth examining. A
// policy's refusal is not, unless replacement was asked for: deleting the
// object would be a way around the policy.
func mayBeImmutable(policy intent.Policy, err error) bool {
	asked := policy.ReplaceOnImmutable != nil && *policy.ReplaceOnImmutable
	return policy.Ownership != intent.Patch && cluster.Unprocessable(err) && (cluster.Reason(err) == cluster.Invalid || asked)
}
