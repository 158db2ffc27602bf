package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/preview"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// Update carries out a planned update. If it fails and state is to stay exactly as it is, the outcome
// is nil.
func (e *Engine) Update(ctx context.Context, prior, planned Resource) (*Outcome, error) {
	e.complete(&prior, &planned)
	prior.conceal(ctx)
	planned.conceal(ctx)
	if isQuiet(&prior, &planned) || staysGone(&prior, &planned) {
		return &Outcome{Outputs: prior.Outputs, Memory: prior.Memory.stored()}, nil
	}
	ctx, cancel := apply.WithTimeout(ctx, planned.Timeouts.Update)
	defer cancel()
	if prior.Memory.Gone {
		return e.createAgain(ctx, &planned)
	}
	request, err := e.updateRequest(ctx, &prior, &planned)
	if err != nil {
		return nil, err
	}
	result, err := e.applier.Update(ctx, request)
	if immutable, isImmutable := errors.AsType[*apply.ImmutableError](err); isImmutable && prior.Memory.MayRecreate {
		return e.recreate(ctx, &planned, e.replacementOf(&prior, &planned, result, immutable))
	}
	if err != nil {
		return afterFailure(&prior, &planned, result), err
	}
	live, err := result.Writer.Settle(ctx, result.After, awaited(&prior, &planned, result.Writer.Change))
	outcome := outcomeOf(&planned, result, live)
	outcome.Memory.Stamp, outcome.Memory.WaitPending = prior.Memory.Stamp, err != nil
	if result.Sent == nil {
		outcome.Memory.Namesake, outcome.Memory.Unwritten = prior.Memory.Namesake, prior.Memory.Unwritten
	}
	return &outcome, err
}

// updateRequest returns the write for an update. If object_fields has left most of the object out of
// state, it reads the rest from the cluster.
func (e *Engine) updateRequest(ctx context.Context, prior, config *Resource) (apply.Request, error) {
	request := config.request(prior)
	if prior.Memory.ObjectFields == nil {
		return request, nil
	}
	ref := prior.Ref()
	ref.APIVersion = cmp.Or(tree.Text(request.Prior.Seen, "apiVersion"), ref.APIVersion)
	t, live, err := e.applier.Cluster.Find(ctx, ref)
	if live != nil {
		request.Prior.Seen = t.Kind.Content(live, config.view(t.Kind, nil, nil).Status)
		// The uid stays that of state, so that the write notices if someone has recreated the object.
		kinds.UIDPath.Set(request.Prior.Seen, prior.uid())
	}
	return request, err
}

func (e *Engine) replacementOf(prior, config *Resource, result apply.Result, immutable *apply.ImmutableError) preview.Replacement {
	return preview.Replacement{Writer: result.Writer, Immutable: immutable, Live: result.Before, Removal: e.removalOf(prior), Keeps: config.keeps()}
}

// recreate deletes the object and creates it again, within what Terraform takes for an update. The
// plan has warned that this may happen.
func (e *Engine) recreate(ctx context.Context, planned *Resource, replacement preview.Replacement) (*Outcome, error) {
	if err := replacement.Check(); err != nil {
		return nil, err
	}
	report.Progress(ctx, fmt.Sprintf("Replacing %s, since %s cannot change", replacement.Removal.Ref, replacement.Immutable.Fields))
	if err := e.gate.Remove(ctx, replacement.Removal); err != nil {
		return nil, err
	}
	return e.createAgain(ctx, planned)
}

// createAgain creates the object of a resource that is in state. Terraform taints
// nothing after an update, so a failed wait is remembered instead.
func (e *Engine) createAgain(ctx context.Context, planned *Resource) (*Outcome, error) {
	result, err := e.applier.Create(ctx, planned.request(nil))
	outcome, err := settleCreate(ctx, planned, result, err)
	if outcome != nil {
		outcome.Memory.WaitPending = err != nil
	}
	return outcome, err
}

// staysGone reports whether a run_once resource whose object is gone has nothing new to run.
func staysGone(prior, config *Resource) bool {
	return prior.Memory.Gone && config.RunOnce && (isAsLastApplied(prior, config) || prior.HasManifest(config) && !writeOnlyIsDue(prior, config))
}

// afterFailure returns a state that is right whether a failed update has taken
// effect in whole or in part. It returns nil if the update has surely had none.
func afterFailure(prior, planned *Resource, result apply.Result) *Outcome {
	if !result.InDoubt() {
		return nil
	}
	change, memory := result.Writer.Change, prior.Memory.stored()
	memory.Unwritten = false
	memory.Baseline, memory.WaitPending = change.BaselineInDoubt(), planned.Wait != nil || change.Kind.Rules.Lacks != nil
	return &Outcome{
		Outputs: prior.Outputs, Memory: memory, Unwritten: true,
		SensitiveFields: change.SensitiveEitherWay(), Masks: masks(prior, planned, change.Kind),
	}
}

// masks hides the values of the old manifest that Terraform would no longer treat as sensitive.
// Terraform marks the state that an apply returns by the paths of the new configuration, so an old
// value is safe only if the new manifest has the same value at the same path.
func masks(prior, planned *Resource, kind morph.Kind) []tree.Edit {
	sensitive, manifest := prior.Policy.Sensitive(kind), prior.manifest()
	naming := tree.Find(prior.Ref().Stub(), tree.IsScalar)
	var edits []tree.Edit
	for _, path := range tree.Find(manifest, tree.IsScalar) {
		mayBeSecret := prior.ObjectFields != nil || planned.ObjectFields != nil || sensitive.Cover(kind.Stored(tree.Paths{path})[0])
		isCovered := !planned.NewForm && tree.Equal(path.Get(manifest), path.Get(planned.Manifest))
		if mayBeSecret && !isCovered && !naming.Contain(path) && !kind.Schema.IsMergeKey(path) {
			edits = append(edits, tree.Edit{Path: path, Value: morph.Placeholder})
		}
	}
	return edits
}
