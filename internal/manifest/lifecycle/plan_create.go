package lifecycle

import (
	"cmp"
	"context"
	"errors"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/preview"
	"terraform-provider-kubernetes/internal/engine/run"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/manifest/forecast"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// PlanCreate plans a new object. Its dry run gives only errors and warnings, and no planned value.
func (e *Engine) PlanCreate(ctx context.Context, config Resource) (Plan, error) {
	e.complete(&config)
	e.addDefaults(&config)
	config.conceal(ctx)
	p := createPlanner{engine: e, config: &config, replaces: config.Memory.Replaces, memory: config.Memory, successor: successorOf(&config)}
	isLate := e.steps.Run.Handovers.Plan(config.manifest())
	plan, err := p.plan(ctx)
	if isLate && p.memory.Format == 0 {
		// A late replacement counts all that came before it, and so needs no such error.
		err = cmp.Or(err, errLookalike)
	}
	if err != nil {
		// This may be the second plan, which follows the delete.
		e.steps.AfterCreate(ctx, config.manifest(), nil)
		if _, isAsLastApplied := e.vanished.Load(intent.Fingerprint(config.whole())); isAsLastApplied {
			err = preview.NeverBlocking(ctx, err)
		}
	}
	p.successor.Untried, p.successor.Uninformed = !plan.Tried, p.memory.Format == 0
	p.successor.MayBeSame = p.replaces != nil && p.replaces.MayDo
	p.successor.Create.Alike = p.countAlike(ctx)
	p.memory.Format, p.memory.Replaces, p.memory.Successor, p.memory.Step = memoryFormat, nil, p.successor, step.Step{}
	return Plan{Outputs: p.outputs(plan.Change), Defaults: config.Defaults, Memory: p.memory}, err
}

type createPlanner struct {
	engine *Engine
	config *Resource
	// replaces is the resource that this create replaces, or nil. memory is that resource's private state.
	replaces  *predecessor
	memory    Memory
	successor *successor
}

func (p *createPlanner) plan(ctx context.Context) (step.Plan, error) {
	steps, o := p.engine.steps, p.engine.change(nil, p.config)
	steps.Announce(o, false)
	c := step.Circumstances{Occasion: policy.Signs{Applying: steps.Run.Applying.Load()}.Occasion()}
	if c.Occasion == policy.SecondPlan {
		// The create follows at once, and meets whatever a dry run would.
		o.Declared.Unknown = true
	} else if err := p.meetHolder(ctx); err != nil {
		return step.Plan{}, err
	}
	switch {
	case p.replaces != nil:
		c.Predecessor, c.MakesWay = &p.replaces.Ref, p.replaces.Deletes && !p.config.Keeps()
		c.PredecessorStays = !c.MakesWay || p.memory.Resumable
	case p.memory.Format != 0:
		// Only the second call of -replace is sent private state without a predecessor.
		c.Predecessor = new(p.successor.ref())
	}
	plan, err := steps.Plan(ctx, o, c)
	plan.Warn(ctx, plan.Target.Ref)
	return plan, err
}

func (p *createPlanner) outputs(change *intent.Change) forecast.Outputs {
	config := p.config
	if change == nil || config.KeysUnknown || config.Unknown && config.ObjectFields == nil || p.engine.steps.Run.Definition(p.successor.ref()).Changing {
		return forecast.Unknown
	}
	outputs := config.viewOf(change).New()
	if config.Unknown {
		outputs.SensitiveObject = tree.Unknown{}
	}
	return outputs
}

// meetHolder looks for a resource in state that manages the object to be created, and asks the gate
// whether that one may be deleted. Terraform plans no delete for -replace or for a tainted resource,
// so nothing else would ask. A resource that has moved to a new address looks the same.
func (p *createPlanner) meetHolder(ctx context.Context) error {
	h := p.engine.holderOf(p.successor.ref())
	if h == nil || p.replaces != nil || p.engine.steps.Run.Steps(h.object.Held.Ref.Identity()).Has(run.Step.GivesUp) {
		return nil
	}
	isReplacement, held := p.memory.Format != 0, h.object.Held
	if p.replaces = (&predecessor{Ref: held.Ref, Deletes: !held.Settings.Keeps()}); !isReplacement {
		p.memory = h.memory
	}
	if p.config.Keeps() || h.memory.Resumable || !isReplacement && p.config.Policy.Ownership == intent.Adopt {
		return nil
	}
	report.About(ctx, held.Ref.String())
	if p.replaces.Deletes && held.Namesake && p.config.Policy.Ownership == intent.Create {
		if _, live, _ := p.engine.steps.Cluster.Find(ctx, held.Ref); live != nil && h.object.Foreign(live) != "" {
			return errors.New(h.object.Foreign(live) + " So it is not replaced. To replace it, remove the resource from state and import the object")
		}
	}
	o := h.object
	o.Settings = p.successor.leaving(o.Settings)
	_, err := p.engine.steps.Plan(ctx, o, step.Circumstances{MakesWay: true})
	return err
}
