package bundle

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"terraform-provider-kubernetes/internal/engine/note"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/tree"
)

// A Plan is what a change promises.
type Plan struct {
	// Objects and UIDs are maps of texts. They, or any of their entries, may be unknown.
	Objects, UIDs any
	// Live is nil, unknown, or an object with unknown entries.
	Live any
	// Notes is nil without a chart, and unknown if the chart is rendered.
	Notes any
	// SameManifests means that the manifests in state declare the same as the configured ones.
	SameManifests bool
	// First means that this is surely the first of Terraform's two plans.
	First bool
	// Memory is the planned private state.
	Memory Memory
}

// PlanUpdate checks every object that changes, and reports all faults together.
func (e *Engine) PlanUpdate(ctx context.Context, prior, config *Resource) (Plan, error) {
	begin(ctx, prior, config)
	if prior.Memory.FromHelm && !prior.Memory.Refreshed {
		return Plan{}, errors.New("a Helm release is read by the refresh. Plan again without -refresh=false")
	}
	c, err := e.prepare(ctx, prior, config)
	if err != nil {
		return Plan{}, err
	}
	isFirst := e.instances.meet(prior, false)
	if isFirst {
		// An earlier plan may have left that, and never been applied.
		note.Replaced.About(string(prior.Memory.Stamp)).Remove()
	}
	err = c.decide(ctx, occasion{isFirst: isFirst, isSecond: !isFirst && prior.Memory.Refreshed})
	plan := Plan{Objects: c.plannedObjects(), UIDs: c.plannedUIDs(), Live: c.plannedLive(), Notes: c.plannedNotes(), First: isFirst, Memory: prior.Memory}
	// What the manifests in state declare also depends on these two.
	plan.SameManifests = c.sameManifests && !prior.hasChart() && config.Chart == nil && prior.Kustomization == nil && config.Kustomization == nil
	plan.Memory.Steps, plan.Memory.Operation, plan.Memory.Rendering = stepsOf(c.members()), c.operation, c.rendering
	return plan, err
}

// PlanCreate is [Engine.PlanUpdate] for a new bundle, or for the new instance of one that is replaced.
func (e *Engine) PlanCreate(ctx context.Context, config *Resource) (Plan, error) {
	old := e.instances.replacedBy(config)
	begin(ctx, old.state, config)
	declared, _ := e.contentsOf(config)
	if handed := e.instances.handoverFor(config, declared, false); handed != nil {
		// Terraform has dropped that from state, so an error before the create would lose its inventory.
		config.Memory.Render = handed.Memory.Render
		c := e.changeAfter(handed.Memory.Rendering, old.state, config)
		plan := c.planOfCreate(config.Memory)
		plan.UIDs = c.promisedUIDs(handed.Memory.Successor.UIDs)
		return plan, nil
	}
	memory := config.Memory
	if old.state != nil {
		memory = old.state.Memory
	}
	c, err := e.prepare(ctx, old.state, config)
	if err == nil && old.state == nil {
		err = e.checkReleaseNamespace(config, c.contents)
	}
	if err != nil {
		return Plan{}, err
	}
	plan := c.planOfCreate(memory)
	err = c.decide(ctx, occasion{isFirst: old.isRefreshed})
	if err == nil {
		c.noteReplacement(plan.Memory.Stamp)
	}
	plan.Memory.Steps, plan.Memory.Operation, plan.Memory.Successor = stepsOf(c.members()), c.operation, c.asSuccessor()
	plan.UIDs = c.plannedUIDs()
	return plan, err
}

func (c *change) planOfCreate(memory Memory) Plan {
	c.isCreate, memory.Rendering = true, c.rendering
	return Plan{Objects: c.plannedObjects(), Live: c.plannedLive(), Notes: c.plannedNotes(), Memory: memory}
}

// byKey returns an attribute with a value for each declared member.
func (c *change) byKey(valueOf func(*member) any) any {
	if c.contents.partial {
		return tree.Unknown{}
	}
	values := make(tree.Object, len(c.declared))
	for _, m := range slices.Concat(c.declared, c.hooks) {
		values[m.item.key] = valueOf(m)
	}
	return values
}

// plannedObjects comes from the configuration alone, and on update from the counters in state.
func (c *change) plannedObjects() any {
	return c.byKey(func(m *member) any {
		if c.config.Unknown.Masks || c.engine.isOutlined(c.config) == nil || tree.HasUnknown(m.item.manifest) {
			return tree.Unknown{}
		}
		entry, _ := m.planned(c.isCreate)
		return entry
	})
}

func (c *change) plannedUIDs() any { return c.byKey(c.uidAfter) }

func (c *change) promisedUIDs(promised map[string]*string) any {
	return c.byKey(func(m *member) any {
		if uid := promised[m.item.key]; uid != nil {
			return *uid
		}
		return tree.Unknown{}
	})
}

// uidAfter returns the uid that a member has after the apply. It is unknown if the apply will or may
// create the object. That of a hook is of its last run, if this instance has run it.
func (c *change) uidAfter(m *member) any {
	switch {
	case m.item.hook != nil && !m.step.Action.Writes():
		return c.lastRunOf(m).UID
	case m.isForeign() && c.wasForeign(m) && !c.isCreate:
		return ""
	case m.plan.UID == "" || m.item.hook != nil:
		return tree.Unknown{}
	case m.Held == nil:
		return m.plan.UID
	// Under create_before_destroy the second plan has no inventory, and knows only what bears the bundle's name.
	case c.isCreate && (m.Held.Gone || m.Held.Namesake || c.prior.Name != c.config.Name), m.Held.Gone && c.config.Unknown.Settings:
		return tree.Unknown{}
	}
	return m.plan.UID
}

// lastRunOf returns the record of a hook that has not run in this apply.
func (c *change) lastRunOf(m *member) record {
	left := m.left
	if c.isCreate {
		left.UID = ""
	}
	return left
}

func (c *change) asSuccessor() *successor {
	next := &successor{Name: c.config.Name, UIDs: map[string]*string{}}
	if !c.config.Unknown.Keys {
		next.Namespace = &c.config.Namespace
	}
	for _, m := range slices.Concat(c.declared, c.hooks) {
		if uid, isKnown := c.uidAfter(m).(string); isKnown && !c.contents.partial {
			next.UIDs[m.item.key] = &uid
		} else {
			next.UIDs[m.item.key] = nil
		}
	}
	return next
}

// stepsOf returns, by key, all that the apply has to do for some members.
func stepsOf(members []*member) map[string]plannedStep {
	steps := map[string]plannedStep{}
	for _, m := range members {
		if m.step.Action != policy.None && m.step.Action != policy.Undecided {
			steps[m.key()] = m.step
		}
	}
	return steps
}

// follow gives the members the steps that a plan has decided.
func (c *change) follow(steps map[string]plannedStep) {
	for _, m := range c.members() {
		m.step = steps[m.key()]
		m.step.Action = cmp.Or(m.step.Action, policy.None)
	}
}
