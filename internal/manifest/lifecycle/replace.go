package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"terraform-provider-kubernetes/internal/engine/note"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/preview"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/engine/run"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/manifest/forecast"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// Terraform plans a replacement in two calls. The first plans an update and answers that a replacement
// is needed, and the second plans the create. During the apply, the private state from that second
// call goes to the delete, which thereby knows that a create follows. The create is told nothing about
// the delete.

// A predecessor is the resource in state whose object makes way for a new one.
type predecessor struct {
	Ref kinds.Ref `json:"ref"`
	// Deletes is false if the old object stays in the cluster, as under deletion_policy = "keep".
	Deletes bool `json:"deletes,omitempty"`
	// MayDo means that the old object may turn out to take the change in place.
	MayDo bool `json:"may_do,omitempty"`
}

// A successor is the object that a replacement creates.
type successor struct {
	Create run.Successor `json:"create"`
	// Unknown means that the plan did not know all of its name.
	Unknown bool `json:"unknown,omitempty"`
	// Untried means that the server has not confirmed that it would create the object.
	Untried bool `json:"untried,omitempty"`
	// MayBeSame means that it is replaced only because an immutable field is unknown.
	MayBeSame bool `json:"may_be_same,omitempty"`
	// These are of the configuration, which is newer than the state that the delete is sent.
	Keeps      bool `json:"keeps,omitempty"`
	Orphans    bool `json:"orphans,omitempty"`
	AllowsLoss bool `json:"allows_loss,omitempty"`
	// Uninformed means that the plan knew nothing of the old resource, whose private state is therefore lost.
	Uninformed bool `json:"uninformed,omitempty"`
}

func successorOf(config *Resource) *successor {
	manifest := config.manifest()
	return &successor{
		Create: run.Successor{Pattern: run.PatternOf(manifest)}, Unknown: !kinds.IsNamed(manifest), Untried: true,
		Keeps: config.Keeps(), Orphans: config.Deletion == removal.Orphan, AllowsLoss: config.AllowsLoss,
	}
}

// leaving returns the settings under which the old object goes.
func (s *successor) leaving(old step.Settings) step.Settings {
	switch old.AllowsLoss = s.AllowsLoss; {
	case old.Keeps():
	case s.Keeps:
		old.Deletion = removal.Keep
	case s.Orphans:
		old.Deletion = removal.Orphan
	}
	return old
}

func (s *successor) ref() kinds.Ref { return s.Create.Pattern.Ref }

func (s *successor) isOtherThan(ref kinds.Ref) bool {
	return s.ref().Scoped(ref.Namespace != "").Identity() != ref.Identity()
}

var errLookalike = errors.New("it differs only in unknown values from an object that this plan replaces, and was planned too late to be told apart from that one's successor. " +
	"The apply could then delete the old object although its name stays. Add this resource in an apply of its own")

// countAlike returns how many of the planned creates could be mistaken for the successor of a precious
// object, itself included.
func (p *createPlanner) countAlike(ctx context.Context) int {
	e, next := p.engine, p.successor
	switch {
	case !next.Unknown:
		return 1
	case next.Create.Pattern.Digest == "":
		// The whole manifest is unknown, so any create could be the successor. This count makes sure that the old object is never deleted.
		return math.MaxInt
	case !next.Uninformed:
		e.awaitCreates.Do(func() { e.steps.Run.Await(ctx, nil) })
		return e.steps.Run.Handovers.Alike(next.Create.Pattern, policy.IsPrecious(next.ref(), p.config.manifest()))
	}
	// This is a new resource or a tainted one. Terraform does not say which.
	return e.steps.Run.Handovers.Alike(next.Create.Pattern, false)
}

// handsOver reports whether the delete of a replacement leaves its object in place for the create. It
// does so for a Secret or an object that may hold data, if the new name is unknown, or if it is
// another name whose create could not be tried out. It also does so for a Resumable resource, and
// for any object that may take the change in place.
func handsOver(prior *Resource, next *successor) bool {
	ref := prior.Ref()
	// Under object_fields state has only a part of the object, so the manifest is asked too.
	isPrecious := policy.IsPrecious(ref, prior.manifest()) || policy.IsPrecious(ref, prior.Outputs.Joined())
	return prior.Memory.Resumable || next.MayBeSame || isPrecious && (next.Unknown || next.isOtherThan(ref) && next.Untried)
}

// planReplacement is the first of the two calls, and the one whose warnings Terraform shows.
func (e *Engine) planReplacement(ctx context.Context, prior, config *Resource) (Plan, error) {
	o, next := e.change(prior, nil), successorOf(config)
	o.Settings = next.leaving(o.Settings)
	makesWay := next.Unknown || !next.isOtherThan(o.Held.Ref)
	plan, err := e.steps.Plan(ctx, o, step.Circumstances{MakesWay: makesWay, Tentative: next.Unknown && handsOver(prior, next)})
	if err != nil {
		return Plan{}, err
	}
	if !makesWay {
		note.Replaced.About(o.Held.UID).Leave(ctx, nameOf(next.ref()))
	}
	memory := prior.Memory
	memory.Format, memory.Replaces = memoryFormat, &predecessor{Ref: o.Held.Ref, Deletes: plan.Action == policy.Delete && !prior.Keeps()}
	return Plan{Outputs: forecast.Unknown, Replace: true, Memory: memory}, nil
}

// planMove plans the replacement of an object whose name changes, or may.
func (e *Engine) planMove(ctx context.Context, prior, config *Resource, moved []string) (Plan, error) {
	why := fmt.Sprintf("An object's %s cannot change.", strings.Join(moved, " and "))
	switch next := successorOf(config); {
	case prior.Keeps() || config.Keeps():
		why += ` The old object is not deleted, because of deletion_policy = "keep" or ownership = "patch".`
	case next.Unknown && handsOver(prior, next):
		report.Warn(ctx, report.Warning{
			Summary: prior.Ref().String() + " may be replaced",
			Detail: fmt.Sprintf("Its %s is not known until apply. If that turns out as it was, the object stays. If not, it is deleted, with any data it holds. "+
				"If the apply stops before this is known, the object stays in the cluster, and the next apply that creates an object of that name takes it over.",
				strings.Join(moved, " or ")),
		})
		return e.planReplacement(ctx, prior, config)
	}
	preview.WarnOfReplacement(ctx, prior.Ref(), why)
	return e.planReplacement(ctx, prior, config)
}

// A holder is a resource in state that manages the whole of an object, as this run has refreshed it.
type holder struct {
	memory Memory
	object step.Object
}

// holderOf returns the holder of a name whose scope is not known yet, or nil.
func (e *Engine) holderOf(ref kinds.Ref) *holder {
	namespaced, _ := e.refreshed.Load(ref.Scoped(true).Identity())
	clusterScoped, _ := e.refreshed.Load(ref.Scoped(false).Identity())
	h, _ := cmp.Or(namespaced, clusterScoped).(*holder)
	return h
}

func (e *Engine) noteRefreshed(ref kinds.Ref, state *Resource, exists bool) {
	if !exists || state.Policy.Ownership == intent.Patch {
		e.refreshed.LoadOrStore(ref.Identity(), (*holder)(nil))
		return
	}
	o := e.change(state, nil)
	// These would keep all of the state in memory.
	o.Held.Seen, o.Held.Confirm, o.Held.Manifest = nil, nil, nil
	e.refreshed.Store(ref.Identity(), &holder{memory: state.Memory, object: o})
}

// movedParts names the parts of an object's identity that a manifest changes. An unknown kind, name or
// namespace counts as changed, as is usual in Terraform. If all of the manifest or of its metadata is
// unknown, the parts inside count as unchanged, since that is mostly a template whose name stays.
func movedParts(prior kinds.Ref, manifest tree.Object) []string {
	ref := kinds.RefOf(manifest).Scoped(prior.Namespace != "")
	metadata, _ := manifest["metadata"].(tree.Object)
	var moved []string
	if ref.APIVersion != "" && ref.GroupKind().Group != prior.GroupKind().Group {
		moved = append(moved, "API group")
	}
	if manifest != nil && ref.Kind != prior.Kind {
		moved = append(moved, "kind")
	}
	if metadata != nil && (ref.Namespace != prior.Namespace || prior.Namespace != "" && tree.IsUnknown(metadata["namespace"])) {
		moved = append(moved, "namespace")
	}
	if metadata != nil && ref.Name != prior.Name {
		moved = append(moved, "name")
	}
	return moved
}
