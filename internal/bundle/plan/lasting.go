package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/bundle/batch"
	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/bundle/contents"
	"terraform-provider-kubernetes/internal/bundle/release"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/preview"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/lazy"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

var errVanished = errors.New("it was deleted after Terraform last read it, and the plan showed an update, so nothing was written. " +
	"Plan again, without -refresh=false, to create it anew")

var errHookAsObject = errors.New(`it is a hook of Helm or Argo CD, and the bundle does not say what to do with hooks. ` +
	`Set hooks = "run" to run them at their events, "skip" to leave them out, or "objects" to write them along with all others`)

func (p *planning) planLasting(ctx context.Context) error {
	p.leaveForeign(ctx)
	var due []*change.Object
	var faults []error
	// The run learns of all writes before any is checked, since one may cure the faults of others.
	for _, o := range p.planned(p.set.Declared, policy.Undecided) {
		if o.Due {
			p.steps.Announce(o.Object, true)
			p.steps.Record(o.Ref, o.Object, policy.Decide(policy.Facts{Declared: true, Exists: !o.IsNew(), Changed: true}))
			due = append(due, o)
		} else if err := p.planQuietly(ctx, o); err != nil {
			faults = append(faults, o.Within(ctx, policy.Undecided, func(context.Context) error { return err }))
		}
	}
	leaving := p.planLeaving(ctx)
	faults = append(faults, p.writer(ctx).planAll(ctx, due), leaving)
	if p.set.TakesOver() && p.occasion != policy.SecondPlan {
		release.WarnOfTakeover(ctx, p.set, p.takeoverLines())
	}
	return errors.Join(faults...)
}

func (p *planning) planQuietly(ctx context.Context, o *change.Object) error {
	p.resolved.Store(o.Ref.Identity(), o)
	planned, err := p.steps.Plan(ctx, o.Object, step.Circumstances{Quiet: true})
	*p.verdicts[o] = verdict{Step: planned.Step, uid: planned.UID}
	return err
}

// A writer plans the writes of lasting objects, once it is known what leaves.
type writer struct {
	*planning
	// reserved returns the leaving objects of a kind as the cluster has them.
	reserved *lazy.Cache[schema.GroupKind, map[*change.Object]tree.Object]
}

func (p *planning) writer(outer context.Context) writer {
	return writer{planning: p, reserved: lazy.New("the objects to prune", func(_ context.Context, kind schema.GroupKind) (map[*change.Object]tree.Object, error) {
		ctx, leaving, live := report.Muted(outer), p.deletionsOf(kind), map[*change.Object]tree.Object{}
		listing := batch.List(ctx, p.steps.Cluster, change.Refs(leaving))
		for _, old := range leaving {
			// One that cannot be read frees nothing, and the write is then refused.
			_, live[old], _ = listing.Find(ctx, old.Ref)
		}
		return live, nil
	})}
}

func (w writer) planAll(ctx context.Context, due []*change.Object) error {
	return w.each(ctx, due, w.plan)
}

func (w writer) plan(ctx context.Context, o *change.Object) error {
	v := w.verdicts[o]
	if err := cluster.CheckSize(o.Manifest()); err != nil {
		return err
	}
	c := w.circumstances(ctx, o)
	c.RerunsFailed = w.set.IsCreate
	object, after := w.clearWay(ctx, o)
	planned, err := w.steps.Plan(ctx, object, c)
	*v = verdict{Step: planned.Step, uid: planned.UID, found: planned.Found, differs: planned.Differs, after: after}
	v.isUndefined = cluster.Reason(c.Unserved) == cluster.NoKind && !w.steps.Run.Definition(o.Ref).Pending && o.Phase != kinds.OwnKinds
	if errors.Is(c.Unserved, target.ErrClusterUnknown) {
		// It may be a new cluster.
		v.uid = ""
	}
	if advice := w.rivalsOf(o); advice != "" && cluster.Reason(err) == cluster.Refused {
		err = &report.Noted{Err: err, Note: advice}
	} else if advice != "" && cluster.Reason(planned.Failure) == cluster.Refused {
		report.Warn(ctx, report.Warning{Summary: o.Ref.String() + " may have to wait for a pruning", Detail: advice})
	}
	if fault := w.check(o, planned); fault != nil || err != nil {
		return cmp.Or(fault, err)
	}
	planned.Warn(ctx, o.Ref)
	live := planned.Found
	if live == nil {
		live = planned.DryRun.Before
	}
	if w.set.TakesOver() && o.Held != nil && live != nil {
		v.changes = preview.ChangedFields(planned.Change, live, planned.DryRun.After)
	}
	return release.CheckGenerated(w.set, o, live)
}

// check holds a write against the rest of the bundle, and against the first plan.
func (w writer) check(o *change.Object, planned step.Plan) error {
	switch {
	case o.Item.Annotated != nil && w.set.Config.Hooks == "":
		return errHookAsObject
	case w.occasion == policy.SecondPlan && planned.Action == policy.Create && !o.IsNew() && len(o.Replacing().AtRisk(o.Manifest())) == 0:
		return errVanished
	case planned.Change == nil:
		return nil
	}
	if other, isTwice := w.resolved.LoadOrStore(planned.Target.Ref.Identity(), o); isTwice {
		first, _ := other.(*change.Object)
		return contents.DeclaredTwice(o.Item, first.Item)
	}
	return nil
}

// clearWay finds the leaving objects that hold a value which an object wants, such as a node port. They
// are pruned early. It returns them, and the object as it can be tried out while they exist.
func (w writer) clearWay(ctx context.Context, o *change.Object) (object step.Object, after []*change.Object) {
	object, rules := o.Inheriting(w.inherits), kinds.For(o.Ref.GroupKind())
	if !rules.Reserves(o.Manifest()) {
		return object, nil
	}
	live, _ := w.reserved.Get(ctx, o.Ref.GroupKind())
	for _, old := range slices.SortedFunc(maps.Keys(live), change.InOrder) {
		if freed := rules.WithoutReserved(object.Declared.Manifest, live[old]); !tree.Equal(freed, object.Declared.Manifest) {
			object.Declared = new(*object.Declared)
			object.Declared.Manifest, after = freed, append(after, old)
			report.Warn(ctx, report.Warning{
				Summary: old.Ref.String() + " is deleted early",
				Detail:  fmt.Sprintf("It leaves the bundle, and holds a value that %s takes over, so it is deleted just before that is written.", o.Ref),
			})
		}
	}
	return object, after
}

func (p *planning) takeoverLines() (lines []string) {
	for _, o := range p.set.Lasting() {
		switch v := p.verdicts[o]; {
		case o.Item == nil:
			lines = append(lines, fmt.Sprintf("%s leaves the release", o.Ref))
		case len(v.changes) > 0:
			lines = append(lines, fmt.Sprintf("%s: %s", o.Ref, strings.Join(v.changes, ", ")))
		case o.IsNew() && v.found == nil:
			lines = append(lines, fmt.Sprintf("%s is created", o.Ref))
		}
	}
	return lines
}
