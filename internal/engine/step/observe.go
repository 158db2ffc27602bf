package step

import (
	"context"
	"errors"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/preview"
	"terraform-provider-kubernetes/internal/fields/drift"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/kube/wait"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// A Fate is what has become of an object in state.
type Fate int

// The fates. An object that is Gone or Taken leaves state.
const (
	Present Fate = iota
	// Namesake means that someone has recreated it.
	Namesake
	// Finished means that a run_once object has been deleted.
	Finished
	// Absent means that this is another cluster than the one in state, and that it lacks the object.
	Absent
	Gone
	// Taken means that another resource has taken it from a bundle.
	Taken
)

// fate judges by the object that has the name now, which is nil if there is none.
func (o Object) fate(live tree.Object) Fate {
	h := o.Held
	switch {
	case live == nil && h.Settings.RunOnce && h.UID != "" && o.Declared != nil && !h.Failed:
		return Finished
	case live == nil:
		return Gone
	case h.UID == "":
		return Present
	case h.ByStamp && !o.RightsTo(live).Hold:
		return Taken
	case h.UID != kinds.UID(live) && h.Settings.Policy.Ownership != intent.Patch && (!h.ByStamp || !o.RightsTo(live).Claim):
		return Namesake
	}
	return Present
}

// A Finder reads the object of a name as [target.Cluster.Find] does.
type Finder func(context.Context, kinds.Ref) (target.Target, tree.Object, error)

// A Sighting is one look at an object in state.
type Sighting struct {
	Fate   Fate
	Target target.Target
	// Live is the object that has the name now, or nil.
	Live tree.Object
}

// Observe reads an object, and brings o.Held up to date with what has become of it.
func (e *Engine) Observe(ctx context.Context, o Object, find Finder) (Sighting, error) {
	t, live, err := find(ctx, o.Held.Ref)
	if reason := cluster.Reason(err); reason == cluster.Transient || reason == cluster.Unreachable {
		return Sighting{}, &report.Noted{Err: err, Note: "If the cluster is gone for good, forget its resources with `terraform state rm`."}
	}
	var otherCluster string
	if err == nil {
		otherCluster, err = e.otherCluster(ctx, o.Held)
	}
	if err != nil {
		return Sighting{}, err
	}
	switch o.Held.Absent = otherCluster != "" && live == nil; {
	case otherCluster == "":
	case live == nil:
		// It stays in state, or a destroy would forget what still runs in its own cluster.
		e.warnOfOtherCluster(ctx, otherCluster)
		return Sighting{Fate: Absent}, nil
	case o.Held.Settings.Policy.Ownership == intent.Create:
		return Sighting{}, errors.New("this cluster has an object of that name, which is not the one in state. " + otherCluster)
	default:
		e.warnOfOtherCluster(ctx, otherCluster)
	}
	fate, err := e.observe(ctx, o, t, live)
	if id, isPinned, _ := e.clusterID(ctx); isPinned || o.Held.Cluster == "" && fate == Present && !o.Held.Namesake {
		o.Held.Cluster = id
	}
	return Sighting{Fate: fate, Target: t, Live: live}, err
}

func (e *Engine) observe(ctx context.Context, o Object, t target.Target, live tree.Object) (Fate, error) {
	h, fate := o.Held, o.fate(live)
	if live != nil && h.Unconfirmed {
		if ours, err := h.Confirm(ctx, live); !ours {
			return Gone, err
		}
	}
	switch fate {
	case Gone:
		return fate, nil
	case Finished:
		h.Gone, h.WaitPending = true, false
		return fate, nil
	case Taken:
		report.Warn(ctx, report.Warning{
			Summary: t.Ref.String() + " has left the bundle " + h.Stamp.Bundle(),
			Detail:  o.Foreign(live) + " This bundle will never delete it. Take it out of the manifests here.",
		})
		return fate, nil
	case Namesake:
		h.Namesake, h.TakeOver, h.NeverWritten = true, true, !intent.WrittenByTerraform(live, h.Settings.Policy.Manager)
		report.Warn(ctx, report.Warning{
			Summary: t.Ref.String() + " was recreated outside Terraform",
			Detail: "It has a new uid. Terraform manages the new object from now on, and plans where it differs. " +
				"It will not delete that object until an apply has updated it. To leave it alone, take it out of state.",
		})
	}
	if h.Namesake && !h.ByStamp {
		h.Behind = h.mayHaveMade(live)
	}
	// What an earlier instance of a bundle has stamped stays unconfirmed until this one has written it.
	if !h.ByStamp || o.RightsTo(live).Hold {
		h.UID, h.Ref, h.Gone = kinds.UID(live), t.Ref, false
	}
	h.Failed, h.Asks = wait.HasFailed(live) || h.Failed && h.WaitPending && fate == Present, policy.AsksOf(live)
	preview.WarnIfTerminating(ctx, t.Ref, live)
	if h.Manifest != nil && !h.IsComparable(t) {
		preview.WarnOfUnservedVersion(ctx, t.Ref)
	}
	e.Record(t.Ref, o, policy.Undecided)
	return fate, nil
}

// IsComparable reports whether an object was read in the version of the manifest in state.
func (h *Held) IsComparable(t target.Target) bool {
	return h.Manifest["apiVersion"] == t.Ref.APIVersion
}

// NoteDrift brings the baseline up to date with an observation, and returns the edits that make the
// manifest say what is live.
func (h *Held) NoteDrift(t target.Target, observation intent.Observation, editFor func(drift.Difference) tree.Edit) ([]tree.Edit, error) {
	if !h.IsComparable(t) {
		return nil, nil
	}
	drifted := observation.Drift()
	edits := editsOf(t, drifted, h.Manifest, editFor)
	if h.AsApplied {
		// The manifest stays free of drift, so none of its values is overwritten.
		drifted = nil
	}
	var err error
	h.Baseline, err = observation.Baseline(drifted)
	return edits, err
}

func editsOf(t target.Target, drifted []drift.Difference, manifest tree.Object, editFor func(drift.Difference) tree.Edit) []tree.Edit {
	var edits []tree.Edit
	for _, difference := range drifted {
		edits = append(edits, t.Kind.AsWritten(editFor(difference), manifest)...)
	}
	return edits
}
