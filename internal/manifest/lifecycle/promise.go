package lifecycle

import (
	"context"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/manifest/forecast"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// promising returns the plan of an update in place.
func (p *updatePlanner) promising(outputs forecast.Outputs) Plan {
	memory := p.prior.Memory
	memory.Step = p.step.Step
	return Plan{Outputs: outputs, Memory: memory}
}

// untried plans an update for which no dry run was possible. The first plan promises as little as it
// can, and lets the apply recreate the object if a field that is usually immutable may change. The
// second plan must not promise less than the first did, so it keeps all values known that the change
// does not touch.
func (p *updatePlanner) untried(ctx context.Context) Plan {
	if change := p.step.Change; p.occasion != policy.FirstPlan && change != nil && !p.object.Declared.Unknown && !change.HasUnknowns() {
		if p.step.Action = policy.Update; !p.changesVersion() {
			return p.promising(p.fine(forecast.DryRun{}))
		}
	}
	p.step.Warn(ctx, p.ref)
	return p.promising(p.coarse())
}

// coarse promises the object's name, and what else no update can change.
func (p *updatePlanner) coarse() forecast.Outputs {
	mayBeNew := p.step.Action == policy.Create || p.step.Action == policy.Replace
	if p.step.Change != nil && !p.config.KeysUnknown {
		outputs := p.view().Coarse(p.step.Change.Prior.Seen, mayBeNew)
		if p.config.Unknown {
			outputs.SensitiveObject = tree.Unknown{}
		}
		return outputs
	}
	// The keys of object cannot be taken from a state that another provider wrote, or that object_fields
	// has cut down.
	if memory := p.prior.Memory; p.config.KeysUnknown || memory.Format == 0 || memory.JustMoved || memory.ObjectFields != nil && p.config.ObjectFields == nil {
		return forecast.Unknown
	}
	view := p.config.view(morph.Kind{}, nil, nil)
	view.Sensitive, view.Keys = nil, p.newKeys()
	public, _ := p.prior.Outputs.Object.(tree.Object)
	return forecast.Outputs{Object: view.Coarse(public, mayBeNew).Object, SensitiveObject: tree.Unknown{}}
}

// fine promises all that the change does not touch.
func (p *updatePlanner) fine(dryRun forecast.DryRun) forecast.Outputs {
	change, held := p.step.Change, p.prior.Memory.selection()
	if p.prior.Memory.JustMoved || held != nil && !held.Equal(p.config.ObjectFields) {
		// State has no value for the fields that come into object.
		return p.coarse()
	}
	outputs := p.forecast().Fine(dryRun)
	if held != nil {
		outputs = forecast.Rebase(outputs, p.view().Of(change.Prior.Seen), p.prior.Outputs)
	}
	if p.isInvisible(outputs) {
		// Terraform skips the apply unless the plan differs from state, and this may be the only difference.
		outputs.SensitiveObject = tree.Unknown{}
	} else if p.object.Held.AwaitsClaim() {
		outputs = showingClaim(outputs)
	}
	return outputs
}

// showingClaim makes a plan differ from state. It prefers a field that is new with the namesake anyway,
// since an unknown value may replace the resources that read it.
func showingClaim(outputs forecast.Outputs) forecast.Outputs {
	created := tree.At("metadata", "creationTimestamp")
	if object, _ := outputs.Object.(tree.Object); created.Get(object) != nil {
		outputs.Object = tree.Edited(object, []tree.Edit{{Path: created, Value: tree.Unknown{}}})
	} else {
		outputs.SensitiveObject = tree.Unknown{}
	}
	return outputs
}

// isInvisible reports whether the apply has work to do that may show in no argument and in no field of object.
func (p *updatePlanner) isInvisible(outputs forecast.Outputs) bool {
	change, selects := p.step.Change, p.config.ObjectFields != nil
	resends := change.WriteOnly.Due && tree.Equal(p.prior.WriteOnlyVersion, p.config.WriteOnlyVersion)
	waitsAgain := p.prior.Memory.WaitPending && (p.config.Wait != nil && selects || p.config.Wait == nil && change.Kind.Rules.Lacks != nil)
	discards := !change.Discarded().Empty() && (selects || tree.Equal(outputs.Object, p.prior.Outputs.Object))
	return resends || waitsAgain || discards
}

func (p *updatePlanner) view() forecast.View {
	view := p.config.viewOf(p.step.Change)
	view.Keys = p.newKeys()
	return view
}

// newKeys returns the manifest, whose top-level keys the planned object must have. It returns nil
// if the first plan did not know them, or may not have, as for any text. Both plans must have the same
// keys, and the next refresh adds the new ones.
func (p *updatePlanner) newKeys() tree.Object {
	if p.config.IsText || p.config.WasWhollyUnknown && p.occasion != policy.FirstPlan {
		return nil
	}
	return p.config.manifest()
}

func (p *updatePlanner) forecast() forecast.Update {
	spec := p.config.Wait
	if !p.step.Change.Writes() && !p.object.WaitIsDue() {
		spec = nil
	}
	return forecast.Update{Change: p.step.Change, View: p.view(), Waits: spec != nil, Awaited: spec.Paths()}
}

// changesVersion reports whether state has the object in the shape of another version.
func (p *updatePlanner) changesVersion() bool {
	return p.step.Change.Prior.Seen["apiVersion"] != p.step.Target.Ref.APIVersion
}
