package removal

import (
	"context"
	"errors"
	"fmt"
	"time"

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
	UID string
	// Stamp is that of the resource's instance, if it has one.
	Stamp kinds.Stamp
	// Namesake means that someone has recreated the object, and that the resource has not written the new one.
	Namesake bool
	// NeverWritten means that the object is imported or a namesake, that Terraform had never written it
	// before, and that the resource has not written it since.
	NeverWritten bool
	Deletion     Policy
	DataLoss     Consent
	// Writing is the policy under which the object was last written.
	Writing  intent.Policy
	Baseline intent.Baseline
	// Confirm, unless nil, is a further check that the live object is the resource's own. It runs after
	// [Request.Foreign] has found nothing.
	Confirm func(ctx context.Context, live tree.Object) (bool, error)
	// Claims, unless nil, reports whether a live object is the resource's own although its stamp is another instance's.
	Claims func(live tree.Object) bool
	// Conceal, unless nil, keeps the secrets of the live object out of a refusal that quotes it.
	Conceal func(ctx context.Context, live tree.Object)
	// HeedsKeep means that an object stays if it has Helm's annotation that asks for that.
	HeedsKeep bool
	// OtherCluster, unless empty, says that the request is about an object of another cluster than this one.
	OtherCluster string
	// Timeout is how long to wait for a missing prerequisite, or zero for its usual time.
	Timeout time.Duration
}

// Deletes reports whether the resource may delete its object at all.
func (r Request) Deletes() bool { return r.Deletion != Keep && r.Writing.Ownership != intent.Patch }

// Foreign says why a live object is not the resource's own, or returns "" if it is.
func (r Request) Foreign(live tree.Object) string {
	stamp, isPatch := ownership.StampOf(live), r.Writing.Ownership == intent.Patch
	isWritten := ownership.LedgerOf(live).Has(ownership.Roles{Manager: r.Writing.Manager}.Ours)
	switch {
	case r.UID != "" && r.UID != kinds.UID(live):
		return "The object that Terraform managed is gone, and another has been created under its name."
	case isPatch:
		return ""
	case r.Namesake && !isWritten:
		return "The object that Terraform managed is gone. Someone else has created this one under its name, and Terraform has never written it."
	case r.NeverWritten && isWritten && stamp == "":
		// Terraform has written the object since, and not through this resource. So another one has adopted
		// it. That left no stamp, because an adoption stamps only what Terraform had written before.
	case stamp.Admits(r.Stamp) || r.Claims != nil && r.Claims(live):
		return ""
	case stamp.Bundle() != "":
		return fmt.Sprintf("The bundle %q has taken it over.", stamp.Bundle())
	}
	return "Another resource, or a later instance of this one, has taken it over."
}

// isOurs reports whether a live object is the resource's own, and warns if it is not.
func (r Request) isOurs(ctx context.Context, live tree.Object) (bool, error) {
	if r.OtherCluster != "" {
		return false, errors.New("this cluster has an object of that name, which is not deleted. " + r.OtherCluster)
	}
	if why := r.Foreign(live); why != "" {
		report.Warn(ctx, report.Warning{Summary: r.Ref.String() + " is no longer the object in state", Detail: why + " It is left alone."})
		return false, nil
	}
	if r.Confirm != nil {
		return r.Confirm(ctx, live)
	}
	return true, nil
}
