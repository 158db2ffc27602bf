package execute

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"terraform-provider-kubernetes/internal/bundle/batch"
	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/bundle/operation"
	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// Some facts must outlive a bundle's state, so that an instance which starts without one learns them. They are
// annotations in the cluster. A failure to write one is only a warning.

// keptManager writes [kinds.KeptPath]. Under the bundle's own manager it would be drift, since no manifest declares it.
const keptManager = "terraform-kept"

// A mark is one annotation to write. A nil value removes it.
type mark struct {
	ref     kinds.Ref
	key     string
	value   func(live tree.Object) any
	manager string
	// ofAnyInstance means that the object may bear the stamp of another instance of the bundle.
	ofAnyInstance bool
	// consequence says what follows if the mark cannot be written.
	consequence string
}

// A marker writes the marks of one bundle.
type marker struct {
	steps *step.Engine
	set   *change.Set
}

// write reports false if it has failed.
func (m marker) write(ctx context.Context, mark mark) bool {
	defer m.steps.Run.Lock(mark.ref)()
	t, live, err := m.steps.Cluster.Find(report.Muted(ctx), mark.ref)
	may := policy.Owner{Stamp: m.set.Stamp}.RightsTo(ownership.StampOf(live))
	if (may.Claim || may.Kin && mark.ofAnyInstance) && kinds.Annotations.Child(tree.Key(mark.key)).Get(live) != mark.value(live) {
		patch := tree.Object{"metadata": tree.Object{"uid": kinds.UID(live), "annotations": tree.Object{mark.key: mark.value(live)}}}
		_, err = t.Object.Merge(report.Muted(ctx), patch, mark.manager)
	}
	if err != nil && cluster.Reason(err) != cluster.Absent {
		report.Warn(ctx, report.Warning{Summary: "Cannot annotate " + mark.ref.String(), Detail: report.Capitalised(report.Sentence(err.Error())) + " " + mark.consequence})
		return false
	}
	return true
}

// kept writes objects that have left the bundle into its Namespaces and CRDs that hold them, which must
// then outlive the bundle. It returns the import IDs of those that have such a container.
func (m marker) kept(ctx context.Context, kept []*change.Object) (marked []string) {
	containers, ids := batch.Where(m.set.Lasting(), func(o *change.Object) bool { return o.Phase == kinds.Definitions }), map[kinds.Ref][]string{}
	for _, o := range kept {
		for _, container := range batch.Where(containers, func(other *change.Object) bool { return other.Contains(o.Ref) }) {
			ids[container.Ref] = append(ids[container.Ref], o.Ref.ImportID())
		}
		if m.set.Prior.Memory.Succeeded && o.Ref.Namespace != "" {
			// A later instance may have taken the Namespace out of this one's inventory.
			namespace := kinds.Ref{APIVersion: "v1", Kind: kinds.Namespace.Kind, Name: o.Ref.Namespace}
			ids[namespace] = append(ids[namespace], o.Ref.ImportID())
		}
	}
	for container, inside := range ids {
		marked = append(marked, inside...)
		m.write(ctx, mark{
			ref: container, key: kinds.KeptAnnotation, manager: keptManager, ofAnyInstance: true,
			value: func(live tree.Object) any {
				return strings.Join(slices.Compact(slices.Sorted(slices.Values(append(kinds.KeptIn(live), inside...)))), "\n")
			},
			consequence: `It holds kept objects. If the bundle is replaced or loses its state, it may delete them along with this one. ` +
				`An override with deletion_policy = "keep" for this one prevents that.`,
		})
	}
	return marked
}

// markKept records the objects of a stage that have stayed, and frees them for any instance of the bundle.
func (x *Executor) markKept(ctx context.Context, operations []operation.Operation) {
	m := marker{steps: x.steps, set: x.set}
	var kept []*change.Object
	for _, op := range operations {
		if o := x.objects[op.Key]; o != nil && x.steps.Run.Steps(o.Ref.Identity()).Kept() && o.Held != nil && !x.steps.IsElsewhere(ctx, o.Held.Record) {
			kept = append(kept, o)
		}
	}
	x.tally.NoteKept(m.kept(ctx, kept)...)
	_ = batch.ForEach(kept, func(o *change.Object) error {
		m.write(ctx, mark{
			ref: o.Ref, key: kinds.StampAnnotation, value: func(tree.Object) any { return string(x.set.Stamp.Ended()) }, manager: intent.DefaultManager,
			consequence: `It is kept, and the next bundle that declares it needs ownership = "adopt".`,
		})
		return nil
	})
}

// HandOver comes between the delete of a replacement and its create, when no state lists the objects and the
// apply may be killed. It returns the import IDs of the objects that it has marked as unfinished.
func HandOver(ctx context.Context, steps *step.Engine, set *change.Set) (marked []string) {
	m, next := marker{steps: steps, set: set}, set.Prior.Memory.Successor
	held := batch.Where(set.Lasting(), func(o *change.Object) bool {
		return o.Held != nil && !o.IsNew() && !steps.IsElsewhere(ctx, o.Held.Record)
	})
	goesOn := func(o *change.Object) bool { _, isDeclared := next.UIDs[o.Key]; return isDeclared }
	m.kept(ctx, batch.Where(held, func(o *change.Object) bool {
		leaving := o.Object
		leaving.Declared, leaving.Departure = nil, policy.Pruning
		return !goesOn(o) && leaving.Leaving().Action == policy.Leave
	}))
	if len(held) == 0 {
		return nil
	}
	first := held[max(0, slices.IndexFunc(held, goesOn))].Ref
	m.write(ctx, mark{
		ref: first, key: kinds.UnfinishedAnnotation, value: func(tree.Object) any { return next.Purpose.Mark() }, manager: intent.DefaultManager,
		consequence: `If this apply is killed, the next one needs ownership = "adopt".`,
	})
	return []string{first.ImportID()}
}

// unmarkTime bounds the removal of the marks, which also follows an apply that has run out of time.
const unmarkTime = 10 * time.Second

// Unmark removes the marks of an unfinished create, once Terraform is about to store a state that lists the
// objects. An apply that is cancelled leaves them to the next one, since Terraform may have been killed.
func (x *Executor) Unmark(ctx context.Context, next *state.Resource) {
	if errors.Is(ctx.Err(), context.Canceled) {
		next.Memory.Marked = x.marked()
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), unmarkTime)
	defer cancel()
	next.Memory.Marked = x.unmark(ctx)
}

// unmarkEarly does not fail, since the end of the apply tries again.
func (x *Executor) unmarkEarly(ctx context.Context, _ operation.Stage) error {
	x.unmark(report.Muted(ctx))
	return nil
}

// marked returns the import IDs of the objects that may have the mark.
func (x *Executor) marked() []string {
	ids := slices.Clone(x.list.Marked)
	if x.set.Prior != nil {
		ids = append(ids, x.set.Prior.Memory.Marked...)
	}
	for _, done := range x.outcomes {
		if kinds.UnfinishedPath.Get(done.Change.Declared) != nil {
			ids = append(ids, done.Ref.ImportID())
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

// unmark returns the import IDs of the objects whose mark is left for a later apply to remove.
func (x *Executor) unmark(ctx context.Context) []string {
	return slices.DeleteFunc(x.marked(), func(id string) bool {
		ref, _ := kinds.ParseImportID(id)
		return marker{steps: x.steps, set: x.set}.write(ctx, mark{
			ref: ref, key: kinds.UnfinishedAnnotation, value: func(tree.Object) any { return nil }, manager: intent.DefaultManager, ofAnyInstance: true,
			consequence: "While it has the annotation " + kinds.UnfinishedAnnotation + ", a bundle of this name in another state may take these objects. Remove that with kubectl.",
		})
	})
}
