package lifecycle

import (
	"context"
	"errors"

	"terraform-provider-kubernetes/internal/drift"
	"terraform-provider-kubernetes/internal/intent"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/preview"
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
	ref := prior.Ref()
	t, live, err := e.applier.Cluster.Find(ctx, ref)
	refreshed := &Refreshed{State: prior}
	switch {
	case errors.Is(err, target.ErrClusterUnknown):
	case err == nil && live == nil && prior.RunOnce && prior.uid() != "":
		refreshed.State.Memory.Gone = true
	case err != nil || live == nil:
		return nil, err
	default:
		if refreshed, err = e.observe(ctx, refresh{target: t, state: prior, live: live}); refreshed == nil {
			return nil, err
		}
	}
	e.run.Object(ref).Refreshed.Store(true)
	refreshed.State.Memory.Refreshed = true
	if live != nil && prior.Policy.Ownership != intent.Patch {
		e.run.Object(t.Ref).InState.Store(true)
		e.noteHolder(&refreshed.State)
	}
	return refreshed, nil
}

func (e *Engine) observe(ctx context.Context, r refresh) (*Refreshed, error) {
	if ours, err := e.confirm(ctx, &r.state, r.live); !ours {
		return nil, err
	}
	if r.state.Manifest == nil {
		return &Refreshed{State: imported(r.state.Settings, r.target.Kind, r.live)}, nil
	}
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
		r.state.Memory.TakeOver, r.state.Memory.Namesake = true, true
		r.state.Memory.Unwritten = !intent.WrittenByTerraform(r.live, r.state.Policy.Manager)
		report.Warn(ctx, report.Warning{
			Summary: ref.String() + " was recreated outside Terraform",
			Detail: "It has a new uid. Terraform manages the new object from now on, and plans where it differs. " +
				"It will not delete that object until an apply has written to it. To leave it alone, remove the resource from state.",
		})
	}
	preview.WarnIfTerminating(ctx, ref, r.live)
	if r.isAtOtherVersion() {
		preview.WarnOfUnservedVersion(ctx, ref)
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
		state.Memory = Memory{Format: memoryFormat, Stamp: kinds.StampOf(r.live), Namesake: state.Memory.Namesake}
	}
	if state.Memory.Applied == "" && len(state.Memory.Overwritten) == 0 {
		state.Memory.Applied = intent.Fingerprint(state.manifest())
	}
	state.Memory.Gone = false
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
	if public, isObject := outputs.Object.(tree.Object); isObject && state.Memory.selection().Equal(state.ObjectFields) {
		morph.KeepNulls(public, state.Outputs.Object)
	}
	state.Memory.setSelection(state.ObjectFields)
	state.Outputs = outputs
	return &Refreshed{State: *state, Drift: edits}, nil
}

// editFor returns the edit that writes one difference into the manifest in state. The edit moves no
// value to another path, since sensitivity marks and ignore_changes go by path, and it has a
// placeholder for each secret.
func (r *refresh) editFor(d drift.Difference, declared tree.Object) tree.Edit {
	edit, kind := d.Edit(), r.target.Kind
	if d.Live != nil {
		edit.Value = morph.CutDeep(tree.Copy(d.Live), len(d.Path))
		switch unit := kind.Schema.Unit(d.Path, declared); {
		case r.state.Policy.Sensitive(kind).Overlap(unit):
			edit.Value = morph.Mask(edit.Value)
		case r.state.ObjectFields != nil:
			edit.Value = maskMoved(edit, declared, unit)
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

// maskMoved hides the declared strings that drift has moved within an atomic
// value, such as a list of arguments. Any of them may be marked sensitive at its old place.
func maskMoved(edit tree.Edit, declared tree.Object, unit tree.Path) any {
	isText := func(v any) bool { _, is := v.(string); return is }
	texts := map[any]bool{}
	for _, path := range tree.Find(unit.Get(declared), isText) {
		texts[path.Get(unit.Get(declared))] = true
	}
	boxed := tree.Object{"": edit.Value}
	for _, path := range tree.Find(boxed, isText) {
		if text := path.Get(boxed); texts[text] && text != edit.Path.Child(path[1:]...).Get(declared) {
			path.Set(boxed, morph.Placeholder)
		}
	}
	return boxed[""]
}
