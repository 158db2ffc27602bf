package lifecycle

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-kubernetes/internal/drift"
	"terraform-provider-kubernetes/internal/intent"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/target"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// Refreshed is a resource's state after a look at the cluster.
type Refreshed struct {
	// State has the manifest as it was, or a new one if it had none.
	State Resource
	// Drift are the edits that make the manifest say what is live.
	Drift []tree.Edit
}

// Refresh reads the object with one request. It returns nil if the object is gone.
func (e *Engine) Refresh(ctx context.Context, prior Resource) (*Refreshed, error) {
	e.complete(&prior)
	t, live, err := e.applier.Cluster.Find(ctx, prior.Ref())
	switch {
	case errors.Is(err, target.ErrClusterUnknown):
		return &Refreshed{State: prior}, nil
	case err != nil || live == nil:
		return nil, err
	}
	if ours, err := e.confirm(ctx, &prior, live); !ours {
		return nil, err
	}
	known := e.run.Object(t.Ref)
	known.Refreshed.Store(true)
	if prior.Policy.Ownership != intent.Patch {
		known.InState.Store(true)
	}
	if prior.Manifest == nil {
		return &Refreshed{State: imported(prior.Settings, t.Kind, live)}, nil
	}
	r := refresh{target: t, state: prior, live: live}
	r.noteLifeEvents(ctx)
	return r.result()
}

type refresh struct {
	target target.Target
	state  Resource
	live   tree.Object
}

func (r *refresh) noteLifeEvents(ctx context.Context) {
	ref := r.target.Ref
	if uid := r.state.uid(); uid != "" && uid != kinds.UID(r.live) && r.state.Policy.Ownership != intent.Patch {
		r.state.Memory.TakeOver = true
		report.Warn(ctx, report.Warning{
			Summary: ref.String() + " was recreated outside Terraform",
			Detail: "It has a new uid. Terraform manages the new object from now on, and plans where it differs. " +
				"To leave it alone, remove the resource from state.",
		})
	}
	if kinds.IsTerminating(r.live) {
		report.Warn(ctx, report.Warning{
			Summary: ref.String() + " is being deleted",
			Detail:  fmt.Sprintf("It stays in state while it waits for %s. Once it is gone, a plan will create it again.", kinds.HeldUpBy(r.live)),
		})
	}
	if r.isAtOtherVersion() {
		report.Warn(ctx, report.Warning{
			Summary: ref.String() + " was written at a version that is no longer served",
			Detail:  fmt.Sprintf("Drift is not checked until its manifest's apiVersion is %s.", ref.APIVersion),
		})
	}
}

func (r *refresh) isAtOtherVersion() bool {
	return r.state.manifest()["apiVersion"] != r.target.Ref.APIVersion
}

func (r *refresh) result() (*Refreshed, error) {
	kind, state := r.target.Kind, &r.state
	prior := state.asPrior()
	if state.Memory.Format == 0 && !r.isAtOtherVersion() {
		prior.Baseline = intent.InheritedBaseline(kind, *prior, r.live)
		state.Memory = Memory{Format: memoryFormat}
	}
	observation := intent.Observe(kind, *prior, r.live)
	var edits []tree.Edit
	if !r.isAtOtherVersion() {
		drifted := observation.Drift()
		for _, difference := range drifted {
			edits = append(edits, kind.AsWritten(r.editFor(difference, observation.Declared), state.manifest())...)
		}
		var err error
		if state.Memory.Baseline, err = observation.Baseline(drifted); err != nil {
			return nil, err
		}
	}
	outputs := state.view(kind, observation.Declared, state.Memory.WriteOnly).Of(r.live)
	if public, isObject := outputs.Object.(tree.Object); isObject {
		morph.KeepNulls(public, state.Outputs.Object)
	}
	state.Outputs = outputs
	return &Refreshed{State: *state, Drift: edits}, nil
}

// editFor keeps the shape of the manifest, by which Terraform finds the places
// of sensitivity marks and of ignore_changes, and puts no secret into it.
func (r *refresh) editFor(d drift.Difference, declared tree.Object) tree.Edit {
	edit, kind := d.Edit(), r.target.Kind
	if d.Live != nil {
		if r.state.Policy.Sensitive(kind).Overlap(kind.Schema.Unit(d.Path, declared)) {
			edit.Value = morph.Mask(d.Live)
		}
		return edit
	}
	if !r.state.IsText {
		edit.Path = d.Path
	}
	index, isItem := edit.Path[len(edit.Path)-1].(tree.Index)
	list, _ := edit.Path[:len(edit.Path)-1].Get(declared).([]any)
	if isItem && int(index) < len(list)-1 || !isItem && !r.state.IsText {
		edit.Value = tree.Null{}
	}
	return edit
}
