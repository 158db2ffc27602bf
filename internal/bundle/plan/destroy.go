package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"terraform-provider-kubernetes/internal/bundle/batch"
	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/bundle/contents"
	"terraform-provider-kubernetes/internal/bundle/operation"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/render/hook"
	"terraform-provider-kubernetes/internal/report"
)

// Delete hooks can wipe an operator's data. So they run only if the software really goes, and only
// those that the plan has named.

// Destroy plans the deletion of an instance, and names the delete hooks.
func (p *Planner) Destroy(ctx context.Context, set *change.Set) (*operation.List, error) {
	work := p.begin(ctx, set, policy.SomePlan)
	if err := work.planLeaving(ctx); err != nil {
		return nil, err
	}
	hooks := batch.Where(set.Hooks, func(o *change.Object) bool { return o.Item.IsDeleteHook() })
	found, err := work.surveyUninstall(ctx, hooks)
	if err != nil {
		return nil, err
	}
	var lines []string
	for _, o := range hooks {
		if excuse := found.excuse(o.Item); excuse != "" {
			lines = append(lines, fmt.Sprintf("%s does not run: %s.", o.Ref, excuse))
		} else {
			work.verdicts[o].Step, lines = o.RunStep(), append(lines, fmt.Sprintf("%s will run.", o.Ref))
		}
	}
	warnOfDeleteHooks(ctx, set, lines)
	work.warnOfSpared(ctx)
	return newSchedule(work.Result, operation.Destroy).ofDestroy(!found.isGone), nil
}

// Confirm makes the checks of a destroy again if that runs hooks, since those cannot be undone if a deletion
// is refused after them. It takes the hooks out of the list that may no longer run, and adds nothing.
func (p *Planner) Confirm(ctx context.Context, set *change.Set, saved *operation.List) error {
	if !saved.Has(operation.RunHooks) {
		return nil
	}
	now, err := p.Destroy(report.Muted(ctx), set)
	if err != nil {
		return err
	}
	for i, stage := range saved.Stages {
		saved.Stages[i].Operations = slices.DeleteFunc(stage.Operations, func(op operation.Operation) bool {
			isRefused := stage.Task == operation.RunHooks && !slices.ContainsFunc(now.Stages, func(other operation.Stage) bool {
				return other.Event == stage.Event && slices.ContainsFunc(other.Operations, func(same operation.Operation) bool { return same.Key == op.Key })
			})
			if isRefused {
				report.Warn(ctx, report.Warning{
					Summary: "A delete hook has not run",
					Detail:  fmt.Sprintf("%s does not run: since the plan, the bundle's objects or their namespace have gone, or another resource has taken them over.", op.Key),
				})
			}
			return isRefused
		})
	}
	return nil
}

func warnOfDeleteHooks(ctx context.Context, set *change.Set, lines []string) {
	for _, it := range set.Contents.LeftOut {
		if it.IsDeleteHook() && set.Config.Hooks != contents.HooksSkip && !set.IsReplaced {
			lines = append(lines, fmt.Sprintf(`%s does not run. To have it run, apply hooks = "run" first.`, it.Ref))
		}
	}
	if len(lines) > 0 {
		report.Warn(ctx, report.Warning{Summary: "The bundle " + set.Config.Name + " has delete hooks", Detail: "  " + strings.Join(lines, "\n  ")})
	}
}

// warnOfSpared names what an old instance leaves because the arguments of its successor are not known.
func (p *planning) warnOfSpared(ctx context.Context) {
	var spared report.Names
	for _, o := range p.set.Leaving {
		if p.verdicts[o].Reason == string(policy.Unconsented) {
			spared.Add(o.Ref.String())
		}
	}
	if spared.Count > 0 {
		report.Warn(ctx, report.Warning{
			Summary: "The replaced bundle " + p.set.Prior.Name + " leaves what may hold data",
			Detail: fmt.Sprintf("This run cannot tell whether the bundle that has replaced it would keep these: %s. "+
				"They stay in the cluster. Delete them with kubectl once you no longer need them.", &spared),
		})
	}
}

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
func (u uninstall) excuse(it *contents.Item) string {
	switch {
	case u.obstacle != "":
		return u.obstacle
	case it.Ref.Namespace != "" && !u.namespaces[it.Ref.Namespace]:
		return "its namespace is gone"
	case u.isGone && !it.Hook.RunsAt(hook.PostDelete):
		return "the bundle's objects are gone already"
	}
	return ""
}

func (p *planning) surveyUninstall(ctx context.Context, hooks []*change.Object) (uninstall, error) {
	set := p.set
	found := uninstall{isGone: set.Prior.Memory.Unfinished == operation.Install || len(set.Leaving) > 0, namespaces: map[string]bool{}}
	if found.obstacle = p.obstacleInState(ctx, hooks); found.obstacle != "" || len(hooks) == 0 {
		return found, nil
	}
	for _, o := range hooks {
		if name := o.Ref.Namespace; name != "" {
			_, live, err := p.steps.Cluster.Find(report.Muted(ctx), kinds.Ref{APIVersion: "v1", Kind: kinds.Namespace.Kind, Name: name})
			// Whoever may not read the Namespace finds out by the hook's create.
			found.namespaces[name] = err != nil || live != nil && !kinds.IsTerminating(live)
		}
	}
	var mu sync.Mutex
	listing := batch.List(ctx, p.steps.Cluster, change.Refs(set.Leaving))
	err := change.ForEach(ctx, set.Leaving, func(ctx context.Context, o *change.Object) error {
		_, live, err := listing.Find(ctx, o.Ref)
		mu.Lock()
		defer mu.Unlock()
		if found.isGone = found.isGone && (live == nil || o.Phase == kinds.Definitions); !o.RightsTo(live).Hold {
			found.obstacle = o.Ref.String() + " belongs to another resource now"
		}
		return target.UnlessUnknown(err)
	})
	return found, err
}

// obstacleInState says why no delete hook runs, as far as that needs no look at the objects.
func (p *planning) obstacleInState(ctx context.Context, hooks []*change.Object) string {
	switch {
	case p.set.IsReplaced:
		return "the bundle has been replaced"
	case p.set.Prior.Memory.Shared:
		return "another resource has taken over some of the bundle's objects"
	case slices.ContainsFunc(hooks, func(o *change.Object) bool { return p.steps.IsElsewhere(ctx, o.Left.Record) }):
		return "this is another cluster than the one in state"
	}
	for _, o := range p.set.Leaving {
		switch {
		case p.steps.Run.Steps(o.Ref.Identity()).Declared():
			return o.Ref.String() + " moves to another resource"
		case p.set.Config.ArgumentsOf(o.Ref).Deletion == removal.Keep:
			return o.Ref.String() + ` is kept by deletion_policy = "keep"`
		}
	}
	return ""
}
