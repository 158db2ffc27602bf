package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/forecast"
	"terraform-provider-kubernetes/internal/intent"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/preview"
	"terraform-provider-kubernetes/internal/removal"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/run"
	"terraform-provider-kubernetes/internal/tree"
)

// A Plan is what can be promised about a change.
type Plan struct {
	Outputs forecast.Outputs
	Replace bool
}

var errPatchBecomesOwner = errors.New(`this resource has only patched it, and without ownership = "patch" a destroy would delete it whole. ` +
	`To take it over, set ownership = "adopt"`)

// PlanUpdate plans the way from a refreshed state to a configuration.
func (e *Engine) PlanUpdate(ctx context.Context, prior, config Resource) (Plan, error) {
	e.complete(&prior, &config)
	ref := prior.Ref()
	report.About(ctx, ref.String())
	moved := movedParts(ref, config.manifest())
	switch {
	case prior.Policy.Ownership == intent.Patch && config.Policy.Ownership == intent.Create && !config.Unknown && len(moved) == 0:
		return Plan{}, errPatchBecomesOwner
	case isQuiet(&prior, &config):
		preview.WarnOfManualEdits(ctx, ref, prior.Memory.Baseline, config.Policy)
		return Plan{Outputs: prior.Outputs}, nil
	case len(moved) > 0:
		preview.WarnOfReplacement(ctx, ref, fmt.Sprintf("An object's %s cannot change.", strings.Join(moved, " and ")))
		return Plan{Outputs: forecast.Unknown, Replace: true}, nil
	}
	p := updatePlanner{engine: e, prior: &prior, config: &config, ref: ref, isFirst: e.run.Object(ref).Refreshed.Load()}
	return p.plan(ctx)
}

// An updatePlanner plans a change that keeps the object's name.
type updatePlanner struct {
	engine        *Engine
	prior, config *Resource
	ref           kinds.Ref
	// isFirst tells Terraform's two plans apart. Under -refresh=false both pass for the second, which promises more.
	isFirst bool
	// writer is nil until the change is prepared.
	writer *apply.Writer
}

func (p *updatePlanner) plan(ctx context.Context) (Plan, error) {
	if !p.prior.HasManifest(p.config) {
		p.engine.run.PlanDefinition(run.DefinitionPlan{Before: p.prior.manifest(), After: p.config.manifest(), First: p.isFirst})
	}
	if kinds.RefOf(p.config.manifest()).APIVersion == "" {
		return Plan{Outputs: p.blind()}, nil
	}
	var err error
	if p.writer, err = p.engine.applier.Prepare(ctx, p.config.request(p.prior)); err != nil {
		return Plan{Outputs: p.untried(p.blind())}, p.engine.previewer.UnlessCurable(ctx, err, p.ref)
	}
	change := p.writer.Change
	preview.WarnOfUnseen(ctx, p.writer)
	if hasUnknowns(p.config, change) || p.engine.run.Definition(p.ref).Changing && change.Writes() {
		return Plan{Outputs: p.coarse()}, nil
	}
	if err := change.CheckPlaceholders(change.Prior.Seen); err != nil {
		return Plan{}, err
	}
	if !change.Writes() {
		return Plan{Outputs: p.fine(forecast.DryRun{})}, nil
	}
	return p.tryOut(ctx)
}

func (p *updatePlanner) tryOut(ctx context.Context) (Plan, error) {
	result, err := p.engine.previewer.Update(ctx, p.writer)
	immutable, isImmutable := errors.AsType[*apply.ImmutableError](err)
	switch {
	case isImmutable:
		return p.replacement(ctx, immutable, result.Before)
	case err != nil:
		return Plan{Outputs: p.untried(p.coarse())}, p.engine.previewer.UnlessCurable(ctx, err, p.ref)
	case p.changesVersion():
		return Plan{Outputs: p.coarse()}, nil
	}
	dryRun := forecast.DryRun{Live: result.Before, Answer: result.After, Removed: result.Removed}
	if !p.isFirst {
		if body := p.forecast().Replay(result.Before); body != nil {
			dryRun.Replayed, _ = p.writer.Target.Object.TryOverwrite(ctx, body)
		}
	}
	return Plan{Outputs: p.fine(dryRun)}, nil
}

// replacement plans an immutable change, if the object may be deleted for it.
func (p *updatePlanner) replacement(ctx context.Context, immutable *apply.ImmutableError, live tree.Object) (Plan, error) {
	switch {
	case !p.config.Policy.MayReplace(p.writer.Target.Kind.Rules, live):
		return Plan{}, apply.WithRemedy(immutable,
			"Undo the change, or set replace_on_immutable = true to have the object deleted, with any data it holds, and created again. "+
				"This stops a destroy too, which plans first.")
	case p.prior.Deletion == removal.Keep || p.prior.Policy.Ownership == intent.Patch:
		return Plan{}, apply.WithRemedy(immutable, `As last applied, this resource never deletes its object, whatever replace_on_immutable says. `+
			`Apply another deletion_policy or ownership first.`)
	}
	preview.WarnOfReplacement(ctx, p.ref, apply.WithRemedy(immutable, "To forbid that, set replace_on_immutable = false.").Error())
	return Plan{Outputs: forecast.Unknown, Replace: true}, nil
}

func hasUnknowns(config *Resource, change *intent.Change) bool {
	return config.Unknown || change.HasUnknowns() || tree.HasUnknown(config.WriteOnlyVersion)
}

// movedParts names the parts of an object's identity that a manifest changes.
// A part that is unknown by itself counts as changed, as everywhere in
// Terraform. One inside a larger unknown does not: that is mostly a template.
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
