// Package plan decides all that the apply of a bundle does, and returns that as a list of operations. It
// tries each change out, and reports all faults together. It makes no request if nothing changes.
package plan

import (
	"context"
	"errors"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/bundle/batch"
	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/bundle/lineage"
	"terraform-provider-kubernetes/internal/bundle/operation"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/preview"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/lazy"
	"terraform-provider-kubernetes/internal/tree"
)

// A Planner plans the bundles of one run. It is safe for concurrent use.
type Planner struct {
	Steps *step.Engine
	// installers has, for each CRD of a crds/ folder that is missing, the first bundle that has planned it.
	installers sync.Map
}

// A verdict is what a plan has found out about one object.
type verdict struct {
	step.Step
	// uid is that of the object after the step, or empty if the step will or may create it.
	uid string
	// found is the object that a create meets, or nil. differs means that the create changes it, or may.
	found   tree.Object
	differs bool
	// isUndefined means that nobody serves or declares the object's kind yet.
	isUndefined bool
	// after has the leaving objects that must be gone first.
	after []*change.Object
	// changes names the fields that the takeover of a Helm release changes.
	changes []string
}

// A Result is the plan of a create or an update. After an error it holds as much as is known.
type Result struct {
	List *operation.List
	// MetSibling means that an object has the stamp of another instance of this name, which is no known predecessor.
	MetSibling bool
	set        *change.Set
	// verdicts has an entry for every object, so that each can be filled in by its own goroutine.
	verdicts map[*change.Object]*verdict
}

// Undecided returns a result that leaves all to the apply.
func Undecided(set *change.Set) *Result {
	r := &Result{set: set, verdicts: map[*change.Object]*verdict{}}
	for _, o := range set.All() {
		r.verdicts[o] = &verdict{}
	}
	return r
}

// A planning is the work on one result.
type planning struct {
	*Result
	planner  *Planner
	steps    *step.Engine
	occasion policy.Occasion
	// lookups go by kind, so that a hundred objects of a new kind cost one.
	lookups lazy.Cache[schema.GroupVersionKind, target.Target]
	// resolved has the declared object of each name, as the server sees that.
	resolved sync.Map
	// inherits looks for a predecessor, once an object of another instance is met.
	inherits    func() bool
	predecessor lineage.Predecessor
}

func (p *Planner) begin(ctx context.Context, set *change.Set, occasion policy.Occasion) *planning {
	work := &planning{Result: Undecided(set), planner: p, steps: p.Steps, occasion: occasion}
	work.inherits = sync.OnceValue(func() bool {
		work.predecessor = lineage.Find(ctx, p.Steps.Cluster, set)
		work.MetSibling = !work.predecessor.Exists
		return work.predecessor.Exists
	})
	return work
}

// Change plans a create or an update.
func (p *Planner) Change(ctx context.Context, set *change.Set, occasion policy.Occasion) (*Result, error) {
	work := p.begin(ctx, set, occasion)
	if err := checkConfiguration(ctx, set); err != nil {
		work.List = &operation.List{Purpose: work.purpose()}
		return work.Result, err
	}
	lasting := work.planLasting(ctx)
	purpose := work.purpose()
	hooks := work.planHooks(ctx, purpose)
	work.List = newSchedule(work.Result, purpose).ofChange()
	work.List.Inherits, work.List.Marked = set.Inherits() || work.predecessor.Exists, work.predecessor.Marked
	return work.Result, errors.Join(lasting, hooks)
}

// each plans some objects side by side. The first plan may be the one that begins a destroy, so there an error
// about an object whose manifest is unchanged is only a warning.
func (p *planning) each(ctx context.Context, objects []*change.Object, decide func(context.Context, *change.Object) error) error {
	return change.ForEach(ctx, objects, func(ctx context.Context, o *change.Object) error {
		err := decide(ctx, o)
		if p.occasion == policy.FirstPlan && o.Settled && !step.IsClash(err) {
			return preview.NeverBlocking(ctx, err)
		}
		return err
	})
}

func (p *planning) circumstances(ctx context.Context, o *change.Object) step.Circumstances {
	ref := o.Item.Ref
	_, unserved := p.lookups.Remember(ref.GroupVersionKind(), func() (target.Target, error) { return p.steps.Cluster.Resolve(ctx, ref) })
	return step.Circumstances{Occasion: p.occasion, Unserved: unserved, Itemized: true, AllOrNothing: true}
}

// planned returns those of some objects whose step has one of the actions.
func (r *Result) planned(objects []*change.Object, actions ...policy.Action) []*change.Object {
	return batch.Where(objects, func(o *change.Object) bool { return slices.Contains(actions, r.verdicts[o].Action) })
}

// writes are the actions that send a manifest.
var writes = []policy.Action{policy.Create, policy.Update, policy.Replace}
