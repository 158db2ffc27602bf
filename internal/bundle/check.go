package bundle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/preview"
	"terraform-provider-kubernetes/internal/removal"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/run"
)

// A checker tries a change out.
type checker struct {
	change *change
	// lenient means that this plan may be the one that begins a destroy. An error about an object whose
	// manifest is unchanged is then only a warning.
	lenient bool
	// rewritten holds the objects that the apply writes.
	rewritten map[kinds.Identity]bool

	// unserved has, by kind, the error of looking it up, so that a hundred objects of a new kind cost one lookup.
	unserved sync.Map
	// resolved has the member of each object, by its name as the server sees it.
	resolved sync.Map
}

// check tries out every write and deletion of a change. It makes no request if nothing changes.
func (c *change) check(ctx context.Context, lenient bool) error {
	if err := cmp.Or(c.faults, c.checkNotEmptied()); err != nil {
		return err
	}
	c.warnOfConfiguration(ctx)
	due := c.due()
	k := &checker{change: c, lenient: lenient, rewritten: map[kinds.Identity]bool{}}
	for _, m := range due {
		k.rewritten[m.ref().Identity()] = true
		k.announce(m)
	}
	for _, m := range c.declared {
		c.engine.applier.Run.Object(m.ref()).Retained.Store(true)
		if m.held != nil && !k.rewritten[m.ref().Identity()] {
			k.resolved.Store(m.ref().Identity(), m)
			preview.WarnOfManualEdits(ctx, m.ref(), m.held.record.Baseline, m.settings.policy)
		}
	}
	pruning := backwards(c.leaving, false, func(phase []*member) error { return forMembers(ctx, phase, k.leniently(k.checkPruning)) })
	return errors.Join(forMembers(ctx, due, k.leniently(k.checkWrite)), pruning)
}

func (c *change) checkNotEmptied() error {
	list, isList := c.config.Manifests.([]any)
	if len(c.declared) > 0 || len(c.leaving) == 0 || c.sameManifests || isList && len(list) == 0 {
		return nil
	}
	return fmt.Errorf("manifests holds no object: it is empty, or all comments. That would delete all %d objects of the bundle. "+
		"If that is what you want, set manifests = [], or remove the resource from the configuration", len(c.leaving))
}

func (c *change) warnOfConfiguration(ctx context.Context) {
	if hooks := &c.contents.hooks; hooks.Count > 0 && !c.sameManifests {
		report.Warn(ctx, report.Warning{
			Summary: "The bundle " + c.config.Name + " leaves out Helm hooks",
			Detail:  fmt.Sprintf("Helm runs these only on a test, a deletion or a rollback, so they are not applied: %s.", hooks),
		})
	}
	if c.contents.partial && c.prior != nil && len(c.prior.Objects) > 0 {
		report.Warn(ctx, report.Warning{
			Summary: "The objects of the bundle " + c.config.Name + " are known only at apply",
			Detail: "This plan cannot show which objects change. The apply checks them all before it writes, " +
				"and deletes those that the manifests no longer declare. To review that first, apply what the manifests depend on with -target.",
		})
	}
	var idle []string
	for i, override := range c.config.Overrides {
		matches := func(m *member) bool {
			return override.matches(m.ref()) || m.item != nil && override.matches(m.item.ref)
		}
		if !c.contents.partial && !c.config.Unknown.Settings && !slices.ContainsFunc(c.declared, matches) && !slices.ContainsFunc(c.leaving, matches) {
			idle = append(idle, fmt.Sprintf("override[%d] has kind = %q, name = %q and namespace = %q.", i, override.Kind, override.Name, override.Namespace))
		}
	}
	if len(idle) > 0 {
		report.Warn(ctx, report.Warning{
			Summary: "An override of the bundle " + c.config.Name + " matches no object",
			Detail:  strings.Join(idle, "\n") + "\n\nAn argument that is not set matches anything. Compare those that are set with the keys of the objects attribute, or remove the block.",
		})
	}
}

// announce tells the run of a write before any object is checked, since it may cure the faults of others.
func (k *checker) announce(m *member) {
	plan := run.DefinitionPlan{After: m.item.manifest}
	if !m.isNew() {
		plan.Before, plan.First = m.held.manifest, true
	}
	k.change.engine.applier.Run.PlanDefinition(plan)
	k.change.engine.applier.Run.PlanChange(m.item.ref)
}

func (k *checker) leniently(check func(context.Context, *member) error) func(context.Context, *member) error {
	return func(ctx context.Context, m *member) error {
		err := check(ctx, m)
		if k.lenient && m.settled {
			return preview.NeverBlocking(ctx, err)
		}
		return err
	}
}

// checkPruning checks the deletion of an object that leaves the bundle. Besides the gate's checks, it
// refuses to delete a Namespace or CRD whose objects the bundle still declares, and applies
// allow_data_loss to a claim or a volume.
func (k *checker) checkPruning(ctx context.Context, m *member) error {
	request := k.change.removal(m)
	rules := kinds.For(request.Ref.GroupKind())
	if m.held.record.Gone || k.change.config.Unknown.Settings {
		return nil
	}
	if request.Deletes() && rules.Contents != nil {
		if inside := k.declaredIn(rules.Contents(m.held.manifest)); inside.Count > 0 {
			return fmt.Errorf("it leaves the bundle, but deleting it would delete objects that the bundle still declares: %s. "+
				`Take those out too, or keep it with an override that sets deletion_policy = "keep"`, inside)
		}
	}
	if request.Deletes() && rules.Contents == nil && kinds.BuiltIn(request.Ref.GroupKind().Group) && rules.HoldsData(m.held.manifest) {
		what := fmt.Sprintf(`%s leaves the bundle, and would be deleted with its data. An override with deletion_policy = "keep" leaves it in place.`, request.Ref)
		if err := request.DataLoss.Judge(ctx, removal.Loss{Object: request.Ref, What: what}); err != nil {
			return err
		}
	}
	return k.change.engine.gate.Ask(ctx, request)
}

// declaredIn names the declared objects in a Namespace, or of a CRD.
func (k *checker) declaredIn(container kinds.Contents) *report.Names {
	names := &report.Names{}
	for _, m := range k.change.declared {
		ref := m.ref()
		if container.Namespace != "" && ref.Namespace == container.Namespace || container.Namespace == "" && ref.GroupKind() == container.Kind.GroupKind() {
			names.Add(ref.String())
		}
	}
	return names
}
