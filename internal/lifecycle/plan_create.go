package lifecycle

import (
	"context"
	"errors"

	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/forecast"
	"terraform-provider-kubernetes/internal/intent"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/preview"
	"terraform-provider-kubernetes/internal/run"
	"terraform-provider-kubernetes/internal/tree"
)

// PlanCreate plans a new object. Its dry run gives only errors and warnings, and no planned value.
func (e *Engine) PlanCreate(ctx context.Context, config Resource) (Plan, error) {
	e.complete(&config)
	config.conceal(ctx)
	p := createPlanner{engine: e, config: &config, replaces: config.Memory.Replaces, memory: config.Memory, successor: successorOf(&config)}
	e.run.Handovers.Plan(config.manifest())
	outputs, err := p.plan(ctx)
	if err != nil {
		// This may be the second plan, which follows the delete.
		e.gate.AfterFailedCreate(ctx, config.manifest())
	}
	p.successor.Uninformed = p.memory.Format == 0
	p.successor.Create.Alike = e.countAlike(ctx, p.successor)
	p.memory.Format, p.memory.Replaces, p.memory.Successor = memoryFormat, nil, p.successor
	if config.KeysUnknown || config.Unknown && config.ObjectFields == nil {
		outputs = forecast.Unknown
	}
	return Plan{Outputs: outputs, Memory: p.memory}, err
}

type createPlanner struct {
	engine *Engine
	config *Resource
	// replaces is the resource that this create replaces, or nil. memory is that resource's private state.
	replaces  *predecessor
	memory    Memory
	successor *successor
}

func (p *createPlanner) plan(ctx context.Context) (forecast.Outputs, error) {
	e, request, ref := p.engine, p.config.request(nil), p.successor.ref()
	if ref.APIVersion == "" || ref.Kind == "" {
		return forecast.Unknown, nil
	}
	e.run.PlanDefinition(run.DefinitionPlan{After: p.config.manifest()})
	if err := e.previewer.AgainstPlanned(ctx, request.Config); err != nil || e.run.Definition(ref).Changing {
		return forecast.Unknown, err
	}
	w, err := e.applier.Prepare(ctx, request)
	if err != nil {
		return forecast.Unknown, p.judge(ctx, err)
	}
	e.run.Object(w.Target.Ref).CreatePlanned.Store(true)
	defer e.run.PlanChange(ref)
	outputs := p.config.viewOf(w.Change).New()
	if p.config.Unknown {
		outputs.SensitiveObject = tree.Unknown{}
	}
	if e.run.Applying.Load() {
		return outputs, nil
	}
	p.config.warnOfPaths(ctx, w.Target.Kind)
	if err := p.meetHolder(ctx, w.Target.Ref); err != nil || hasUnknowns(p.config, w.Change) {
		return outputs, err
	}
	return outputs, p.tryOut(ctx, w)
}

// meetHolder looks for a resource in state that manages the object to be created, and asks the gate
// whether that one may be deleted. Terraform plans no delete for -replace or for a tainted resource,
// so nothing else would ask. A resource that has moved to a new address looks the same.
func (p *createPlanner) meetHolder(ctx context.Context, ref kinds.Ref) error {
	holder := p.engine.holderOf(ref)
	if holder == nil || p.replaces != nil {
		return nil
	}
	isReplacement := p.memory.Format != 0
	if p.replaces = holder; !isReplacement {
		p.memory = holder.memory
	}
	if p.config.keeps() || holder.memory.Resumable || !isReplacement && p.config.Policy.Ownership == intent.Adopt {
		return nil
	}
	if holder.Deletes && holder.removal.Namesake && p.config.Policy.Ownership == intent.Create {
		if _, live, _ := p.engine.applier.Cluster.Find(ctx, ref); live != nil && holder.removal.Foreign(live) != "" {
			return errors.New(holder.removal.Foreign(live) + " So it is not replaced. To replace it, remove the resource from state and import the object")
		}
	}
	return p.engine.gate.Ask(ctx, holder.removal)
}

func (p *createPlanner) tryOut(ctx context.Context, w *apply.Writer) error {
	creation := preview.Creation{Writer: w, Upgrade: preview.Upgrade{DataLoss: p.config.DataLoss}}
	switch {
	case p.replaces != nil:
		creation.Predecessor = &p.replaces.Ref
	case p.memory.Format != 0:
		// Only the second call of -replace is sent private state without a predecessor.
		creation.Predecessor = &w.Target.Ref
	}
	err := p.engine.previewer.Create(ctx, creation)
	p.successor.Untried = err != nil
	return p.judge(ctx, err)
}

func (p *createPlanner) judge(ctx context.Context, err error) error {
	if p.replaces != nil && p.replaces.Deletes && !p.config.keeps() {
		return p.engine.previewer.UnlessReplaceable(ctx, err, p.successor.ref())
	}
	return p.engine.previewer.UnlessCurable(ctx, err, p.successor.ref())
}
