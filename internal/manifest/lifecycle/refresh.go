package lifecycle

import (
	"context"
	"slices"

	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/drift"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/report/mask"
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
	mask.ConcealFreeText(ctx, prior.manifest())
	o := e.change(&prior, &prior)
	ref := o.Held.Ref
	seen, err := e.steps.Observe(ctx, o, e.steps.Cluster.Find)
	if seen.Fate == step.Gone && prior.Memory.Applied != "" {
		e.vanished.Store(prior.Memory.Applied, true)
	}
	if seen.Fate == step.Gone || target.UnlessUnknown(err) != nil {
		return nil, err
	}
	r := refresh{target: seen.Target, state: prior, held: o.Held, live: seen.Live}
	refreshed, err := r.result()
	if err != nil {
		return nil, err
	}
	refreshed.State.Memory.Refreshed = true
	e.noteRefreshed(ref, &refreshed.State, seen.Live != nil)
	return refreshed, nil
}

type refresh struct {
	target target.Target
	state  Resource
	held   *step.Held
	live   tree.Object
}

func (r *refresh) result() (*Refreshed, error) {
	kind, state, h := r.target.Kind, &r.state, r.held
	switch {
	case r.live == nil:
		state.Memory.Record = h.Record
		return &Refreshed{State: *state}, nil
	case state.Manifest == nil || state.Memory.JustMoved:
		moved := afterMove(state, kind, r.live)
		moved.State.Memory.Cluster = h.Cluster
		return moved, nil
	case state.Memory.Format == 0 && h.IsComparable(r.target):
		prior := h.Prior()
		prior.Seen = kind.WithFreeText(prior.Seen, kind.Content(r.live, false), nil)
		h.Baseline = intent.InheritedBaseline(kind, prior, r.live)
		h.Stamp = ownership.StampOf(r.live)
		state.Memory = Memory{Format: memoryFormat, Stamp: h.Stamp}
	}
	if state.Memory.Applied == "" && len(state.Memory.Overwritten) == 0 {
		state.Memory.Applied = intent.Fingerprint(state.whole())
	}
	observation := intent.Observe(kind, h.Prior(), r.live)
	edits, err := h.NoteDrift(r.target, observation, func(d drift.Difference) tree.Edit { return r.editFor(d, observation.Declared) })
	if !state.Memory.selection().Equal(state.ObjectFields) {
		state.Outputs.Object = nil
	}
	outputs := state.view(kind, observation.Declared, h.WriteOnly).Refreshed(r.live, state.Outputs.Object)
	state.Memory.setSelection(state.ObjectFields)
	state.Outputs, state.Memory.Record = outputs, h.Record
	edits = state.takeDriftOfDefaults(edits)
	return &Refreshed{State: *state, Drift: edits}, err
}

// takeDriftOfDefaults makes the edits that are about the defaults, and returns the others.
func (r *Resource) takeDriftOfDefaults(edits []tree.Edit) (others []tree.Edit) {
	var own []tree.Edit
	for _, edit := range edits {
		if r.Defaults.Has(edit.Path) {
			own = append(own, tree.Edit{Path: edit.Path[1:], Value: edit.Value})
		} else {
			others = append(others, edit)
		}
	}
	if len(own) > 0 {
		r.Defaults = tree.Edited(r.Defaults, own)
	}
	return others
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
		case !r.state.IsText && r.state.guarded().Overlap(d.Path):
			edit.Value = maskMoved(edit, declared, unit, kind.Schema.Translator(declared, r.live).Lookup(unit))
		}
		return edit
	}
	if r.state.Defaults.Has(d.Path) {
		return tree.Edit{Path: d.Path}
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

// maskMoved hides what may be a declared string at a new place within an atomic value, such as a list of
// arguments, since only its old place may be marked sensitive. That is the same string, or any new one
// while a string is missing from another item. live is the whole value as the cluster has it.
func maskMoved(edit tree.Edit, declared tree.Object, unit tree.Path, live any) any {
	was, is := textsIn(unit.Get(declared)), textsIn(live)
	var missing tree.Paths
	for text, places := range was {
		if len(is[text]) < len(places) {
			missing = append(missing, places...)
		}
	}
	boxed := tree.Object{"": edit.Value}
	for text, paths := range textsIn(boxed) {
		for _, path := range paths {
			place := edit.Path.Child(path[1:]...)
			mayComeFrom := func(old tree.Path) bool {
				old = unit.Child(old...)
				return !slices.Equal(old, place) && old.Pattern().Covers(place)
			}
			if text != place.Get(declared) && (was[text] != nil || slices.ContainsFunc(missing, mayComeFrom)) {
				path.Set(boxed, morph.Placeholder)
			}
		}
	}
	return boxed[""]
}

// textsIn returns the places of each string in a value.
func textsIn(v any) map[string]tree.Paths {
	places := map[string]tree.Paths{}
	for _, path := range tree.Find(v, tree.IsScalar) {
		if text, isText := path.Get(v).(string); isText {
			places[text] = append(places[text], path)
		}
	}
	return places
}
