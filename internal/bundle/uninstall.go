package bundle

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/render/hook"
	"terraform-provider-kubernetes/internal/report"
)

// Delete hooks can wipe an operator's data. So they run only if the software really goes, and only
// those that the plan has named.

func isDeleteHook(it *item) bool { return it.annotated.RunsAt(hook.PreDelete, hook.PostDelete) }

// An uninstall is what a destroy has found of the software that its hooks would work on.
type uninstall struct {
	// obstacle says why no delete hook runs, or is empty.
	obstacle string
	// isGone means that no object is left for a pre-delete hook to work on.
	isGone bool
	// namespaces says of those that the hooks are in whether they can take new objects.
	namespaces map[string]bool
}

// excuse says why a delete hook does not run, or returns "".
func (u uninstall) excuse(it *item) string {
	switch {
	case u.obstacle != "":
		return u.obstacle
	case it.ref.Namespace != "" && !u.namespaces[it.ref.Namespace]:
		return "its namespace is gone"
	case u.isGone && !it.hook.RunsAt(hook.PostDelete):
		return "the bundle's objects are gone already"
	}
	return ""
}

// decideDeleteHooks gives a step to each delete hook that will run, and names them all.
func (c *change) decideDeleteHooks(ctx context.Context) error {
	hooks := where(c.hooks, func(m *member) bool { return isDeleteHook(m.item) })
	var lines []string
	if len(hooks) > 0 {
		// Another resource may yet turn out to take the objects over.
		c.engine.steps.Run.Await(ctx, nil)
		found, err := c.surveyUninstall(ctx, hooks)
		if err != nil {
			return err
		}
		for _, m := range hooks {
			if excuse := found.excuse(m.item); excuse != "" {
				lines = append(lines, fmt.Sprintf("%s does not run: %s.", m.item.ref, excuse))
			} else {
				m.step.Action, lines = policy.Replace, append(lines, fmt.Sprintf("%s will run.", m.item.ref))
			}
		}
	}
	for _, it := range c.contents.leftOut {
		if isDeleteHook(it) && c.config.Hooks != HooksSkip && !c.isReplaced {
			lines = append(lines, fmt.Sprintf(`%s does not run. To have it run, apply hooks = "run" first.`, it.ref))
		}
	}
	if len(lines) > 0 {
		report.Warn(ctx, report.Warning{Summary: "The bundle " + c.config.Name + " has delete hooks", Detail: "  " + strings.Join(lines, "\n  ")})
	}
	return nil
}

// confirmDeleteHooks makes the plan's checks again, since a hook cannot be undone if a deletion is refused after it.
func (c *change) confirmDeleteHooks(ctx context.Context) error {
	hooks := where(c.hooks, func(m *member) bool { return m.step.Action.Writes() })
	if len(hooks) == 0 {
		return nil
	}
	d := decider{change: c}
	if err := d.decideLeaving(report.Muted(ctx)); err != nil {
		return err
	}
	found, err := c.surveyUninstall(ctx, hooks)
	for _, m := range hooks {
		if excuse := found.excuse(m.item); excuse != "" && err == nil {
			m.step.Action = policy.None
			report.Warn(ctx, report.Warning{Summary: "A delete hook has not run", Detail: fmt.Sprintf("%s does not run: %s.", m.item.ref, excuse)})
		}
	}
	c.skipsPreDelete = found.isGone
	return err
}

func (c *change) surveyUninstall(ctx context.Context, hooks []*member) (uninstall, error) {
	found := uninstall{obstacle: c.obstacleInState(ctx, hooks), isGone: c.prior.Memory.Unfinished == install || len(c.leaving) > 0, namespaces: map[string]bool{}}
	if found.obstacle != "" {
		return found, nil
	}
	for _, m := range hooks {
		if name := m.item.ref.Namespace; name != "" {
			_, live, err := c.engine.steps.Cluster.Find(report.Muted(ctx), kinds.Ref{APIVersion: "v1", Kind: kinds.Namespace.Kind, Name: name})
			// Whoever may not read the Namespace finds out by the hook's create.
			found.namespaces[name] = err != nil || live != nil && !kinds.IsTerminating(live)
		}
	}
	var mu sync.Mutex
	listing := c.engine.list(ctx, c.leaving)
	err := forMembers(ctx, c.leaving, func(ctx context.Context, m *member) error {
		_, live, err := listing.find(ctx, m.Held.Ref)
		mu.Lock()
		defer mu.Unlock()
		if found.isGone = found.isGone && (live == nil || m.phase() == kinds.Definitions); !ownership.StampOf(live).Admits(c.stamp) {
			found.obstacle = m.Held.Ref.String() + " belongs to another resource now"
		}
		return target.UnlessUnknown(err)
	})
	return found, err
}

// obstacleInState says why no delete hook runs, as far as that needs no look at the objects.
func (c *change) obstacleInState(ctx context.Context, hooks []*member) string {
	switch {
	case c.isReplaced:
		return "a later instance has taken this one's place"
	case c.prior.Memory.Shared:
		return "another resource has taken over some of the bundle's objects"
	case slices.ContainsFunc(hooks, func(m *member) bool { return c.engine.steps.IsElsewhere(ctx, m.left.Record) }):
		return "this is another cluster than the one in state"
	}
	for _, m := range c.leaving {
		switch ref := m.Held.Ref; {
		case c.engine.steps.IsHandedOver(m.Object):
			return ref.String() + " is handed over to another resource"
		case c.config.Arguments.under(c.config.overridesOf(ref)).Deletion == removal.Keep:
			return ref.String() + ` is kept by deletion_policy = "keep"`
		}
	}
	return ""
}
