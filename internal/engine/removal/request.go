package removal

import (
	"context"
	"time"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// A Policy says what destroying a resource does.
type Policy string

// The values of the deletion_policy argument.
const (
	Background Policy = "background"
	Foreground Policy = "foreground"
	Orphan     Policy = "orphan"
	Keep       Policy = "keep"
)

// A Request is one object that a resource lets go of.
type Request struct {
	Ref kinds.Ref
	// UID is that of the object in state. If it is empty, any object of the name counts.
	UID   string
	Owner policy.Owner
	// Namesake and NeverWritten are as in [policy.Finding].
	Namesake, NeverWritten bool
	// Keeping is what was known before the object is read. With HeedsKeep, its annotations then count too.
	Keeping   policy.Keeping
	HeedsKeep bool
	Deletion  Policy
	// AllowsLoss is allow_data_loss. TakesKept means that it also covers the kept objects in a container.
	AllowsLoss, TakesKept bool
	// Writing is the policy under which the object was last written.
	Writing  intent.Policy
	Baseline intent.Baseline
	// Confirm, unless nil, is a further check that the live object is the resource's own. It runs after
	// [Request.Foreign] has found nothing.
	Confirm func(ctx context.Context, live tree.Object) (bool, error)
	// Conceal, unless nil, keeps the secrets of the live object out of a refusal that quotes it.
	Conceal func(ctx context.Context, live tree.Object)
	// Timeout is how long to wait for a missing prerequisite, or zero for its usual time.
	Timeout time.Duration
}

// WhyStays says why the object is not deleted, or returns "". Live is nil if the object has not been read.
func (r Request) WhyStays(live tree.Object) policy.Reason {
	if r.HeedsKeep && live != nil {
		r.Keeping.Asks = r.Keeping.Asks.With(policy.AsksOf(live))
	}
	return policy.WhyStays(r.Keeping)
}

// IsPatch reports whether the resource has only some fields of the object, so that only those are removed.
func (r Request) IsPatch() bool { return r.Writing.Ownership == intent.Patch }

// Foreign says why a live object is not the resource's own, or returns "" if it is.
func (r Request) Foreign(live tree.Object) string {
	return r.Owner.Disowns(policy.Finding{
		Stamp: ownership.StampOf(live), Recreated: r.UID != "" && r.UID != kinds.UID(live), Unconfirmed: r.UID == "", Patch: r.IsPatch(),
		Namesake: r.Namesake, NeverWritten: r.NeverWritten, Written: ownership.LedgerOf(live).AppliedBy(r.Writing.Manager),
	})
}

// isOurs reports whether a live object is the resource's own, and warns if it is not.
func (r Request) isOurs(ctx context.Context, live tree.Object) (bool, error) {
	if why := r.Foreign(live); why != "" {
		report.Warn(ctx, report.Warning{Summary: r.Ref.String() + " is no longer the object in state", Detail: why + " It is left alone."})
		return false, nil
	}
	if r.Confirm != nil {
		return r.Confirm(ctx, live)
	}
	return true, nil
}
