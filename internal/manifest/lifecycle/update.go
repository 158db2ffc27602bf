package lifecycle

import (
	"context"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// Update carries out a planned update. If it fails and state is to stay exactly as it is, the outcome
// is nil.
func (e *Engine) Update(ctx context.Context, prior, planned Resource) (*Outcome, error) {
	e.complete(&prior, &planned)
	prior.conceal(ctx)
	planned.conceal(ctx)
	if prior.Memory.Step.Action == policy.None {
		return &Outcome{Outputs: prior.Outputs, Memory: prior.Memory.stored()}, nil
	}
	ctx, cancel := apply.WithTimeout(ctx, planned.Timeouts.Update)
	defer cancel()
	done, err := e.steps.Execute(ctx, e.change(&prior, &planned), prior.Memory.Step)
	switch {
	case done.IsNew:
		return settleCreate(ctx, &planned, done, err)
	case done.Effect == step.NoEffect:
		return nil, err
	case done.Effect == step.InDoubt:
		return afterFailure(&prior, &planned, done), err
	}
	err = done.Settle(ctx)
	return outcomeOf(&planned, done, prior.Memory.Stamp), err
}

// afterFailure returns a state that is right whether a failed update has taken effect in whole, in
// part or not at all.
func afterFailure(prior, planned *Resource, done *step.Outcome) *Outcome {
	memory := prior.Memory.stored()
	memory.Record = done.Record
	return &Outcome{
		Outputs: prior.Outputs, Memory: memory, OldArguments: true,
		SensitiveFields: done.Change.SensitiveEitherWay(), Masks: masks(prior, planned, done.Change.Kind),
	}
}

// masks hides the values of the old manifest that Terraform would no longer treat as sensitive.
// Terraform marks the state that an apply returns by the paths of the new configuration, so an old
// value is safe only if the new manifest has the same value at the same path.
func masks(prior, planned *Resource, kind morph.Kind) []tree.Edit {
	sensitive, manifest := prior.Policy.Sensitive(kind), prior.manifest()
	freeText := kinds.FreeText(prior.Ref().GroupKind(), manifest).Set()
	naming := tree.Find(prior.Ref().Stub(), tree.IsScalar)
	var edits []tree.Edit
	for _, path := range tree.Find(manifest, tree.IsScalar) {
		mayBeSecret := prior.ObjectFields != nil || planned.ObjectFields != nil || freeText.Cover(path) || sensitive.Cover(kind.Stored(tree.Paths{path})[0])
		isCovered := !planned.NewForm && tree.Equal(path.Get(manifest), path.Get(planned.Manifest))
		if mayBeSecret && !isCovered && !naming.Contain(path) && !kind.Schema.IsMergeKey(path) {
			edits = append(edits, tree.Edit{Path: path, Value: morph.Placeholder})
		}
	}
	return edits
}
