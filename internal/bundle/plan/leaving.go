package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/bundle/batch"
	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/run"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/report"
)

// planLeaving goes in the order of the deletions, so that a container knows what leaves before it.
func (p *planning) planLeaving(ctx context.Context) error {
	p.planLeftovers()
	faults := []error{p.recallKept(ctx)}
	// A destroy passes its plan on. An update is planned again, when other resources' steps may be unknown.
	c := step.Circumstances{Occasion: p.occasion, Spare: func(steps run.Steps) bool {
		return steps.Kept() && (p.set.IsDestroy || steps.Has(func(s run.Step) bool { return s.Stamp == p.set.Stamp }))
	}}
	for _, phase := range p.inPhases(p.set.Leaving) {
		faults = append(faults, p.each(ctx, phase, func(ctx context.Context, o *change.Object) error {
			if p.verdicts[o].Step = o.Leaving(); p.set.Config.Unknown.Settings {
				return nil
			}
			planned, err := p.steps.Plan(ctx, o.Object, c)
			p.verdicts[o].Step = planned.Step
			return err
		}))
	}
	return errors.Join(faults...)
}

// planLeftovers decides on what the hooks have left that leave the bundle.
func (p *planning) planLeftovers() {
	hooks := p.set.FormerHooks
	if p.set.IsDestroy {
		hooks = slices.Concat(hooks, p.set.Hooks)
	}
	for _, o := range hooks {
		if s := p.leftoverStep(o); s.Action != policy.None && o.Left.ID != "" {
			p.steps.Record(o.Left.Ref(), p.set.Leftover(o, o.Left), s.Action)
		}
	}
}

func (r *Result) leftoverStep(o *change.Object) step.Step {
	s := o.LeftoverStep()
	isStillAHook := !r.set.IsDestroy && slices.ContainsFunc(r.set.Hooks, func(other *change.Object) bool { return other.Ref.Identity() == o.Ref.Identity() })
	// A killed apply may have made again what is gone, so a destroy looks for that too.
	if isStillAHook || o.Left.Gone && (s.Action == policy.Leave || !r.set.IsDestroy) {
		return step.Step{Action: policy.None}
	}
	return s
}

// recallKept tells the run of the objects that earlier applies have kept inside a container that now leaves.
func (p *planning) recallKept(ctx context.Context) error {
	if p.set.Prior == nil {
		return nil
	}
	lasting := p.set.Lasting()
	return batch.ForEach(p.set.Prior.Memory.Kept, func(id string) error {
		ref, _ := kinds.ParseImportID(id)
		if slices.ContainsFunc(lasting, func(o *change.Object) bool { return o.Ref.Identity() == ref.Identity() }) ||
			!slices.ContainsFunc(p.set.Leaving, func(o *change.Object) bool { return o.Contains(ref) }) {
			return nil
		}
		_, live, err := p.steps.Cluster.Find(report.Muted(ctx), ref)
		if live != nil {
			p.steps.Run.Record(ref, run.Step{Action: policy.Leave, Stamp: p.set.Stamp})
		}
		return target.UnlessUnknown(err)
	})
}

func (r *Result) deletionsOf(kind schema.GroupKind) []*change.Object {
	return batch.Where(r.set.Leaving, func(o *change.Object) bool { return r.verdicts[o].Action == policy.Delete && o.Ref.GroupKind() == kind })
}

// rivalsOf names the leaving objects that may be why the create of an object is refused, or returns "".
func (r *Result) rivalsOf(o *change.Object) string {
	var rivals report.Names
	if r.verdicts[o].Action == policy.Create {
		for _, old := range r.deletionsOf(o.Ref.GroupKind()) {
			rivals.Add(old.Ref.String())
		}
	}
	if rivals.Count == 0 {
		return ""
	}
	return fmt.Sprintf("These objects of its kind leave the bundle, but only after it is created: %s. "+
		"If one of them is in the way, use two applies: take that out first, and then add this one.", &rivals)
}
