package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// A Plan is what can be promised about a change.
type Plan struct {
	Outputs
	Replace bool
}

var unforeseeable = Outputs{Object: tree.Unknown{}, SensitiveObject: tree.Unknown{}}

var errPatchBecomesOwner = errors.New(`this resource has only patched it, and without ownership = "patch" a destroy would delete it whole. ` +
	`To take it over, set ownership = "adopt"`)

// PlanCreate plans a new object. The server's opinion of it serves for diagnostics only.
func (e *Engine) PlanCreate(ctx context.Context, config Resource) (Plan, error) {
	ref := kinds.RefOf(config.manifest())
	if ref.APIVersion == "" || ref.Kind == "" {
		return Plan{Outputs: unforeseeable}, nil
	}
	e.run.define(config.manifest(), definition{pending: true})
	if e.run.definition(ref).changing {
		return Plan{Outputs: unforeseeable}, nil
	}
	c, err := e.prepare(ctx, nil, &config)
	if err != nil {
		return Plan{Outputs: unforeseeable}, e.unlessCurable(ctx, err, ref)
	}
	c.history().awaited.Store(true)
	if !c.hasUnknowns() && !e.run.applying.Load() {
		err = e.unlessCurable(ctx, c.previewCreate(ctx), ref)
	}
	return Plan{Outputs: c.coarseOutputs(c.shape(c.identity(), config.Settings))}, err
}

// PlanUpdate plans the way from a refreshed state to a configuration.
func (e *Engine) PlanUpdate(ctx context.Context, prior, config Resource) (Plan, error) {
	ref := prior.Ref()
	report.About(ctx, ref.String())
	moved := movedParts(ref, config.manifest())
	if prior.Ownership == Patch && config.Ownership == Create && !config.Unknown && len(moved) == 0 {
		return Plan{}, errPatchBecomesOwner
	}
	if isQuiet(&prior, &config) {
		warnOfManualEdits(ctx, &prior, &config)
		return Plan{Outputs: prior.Outputs}, nil
	}
	if len(moved) > 0 {
		warnOfReplacement(ctx, ref, fmt.Sprintf("An object's %s cannot change.", strings.Join(moved, " and ")))
		return Plan{Outputs: unforeseeable, Replace: true}, nil
	}
	if !prior.HasManifest(&config) {
		e.run.define(prior.lastSeen(), definition{pending: true, changing: e.run.of(ref).isFirstPlan()})
	}
	if kinds.RefOf(config.manifest()).APIVersion == "" {
		return Plan{Outputs: blindOutputs(&prior, &config)}, nil
	}
	c, err := e.prepare(ctx, &prior, &config)
	if err != nil {
		outputs := blindOutputs(&prior, &config)
		if c != nil {
			outputs = c.untriedOutputs(outputs)
		}
		return Plan{Outputs: outputs}, e.unlessCurable(ctx, err, ref)
	}
	return c.planUpdate(ctx)
}

func (c *change) planUpdate(ctx context.Context) (Plan, error) {
	if !c.manualEdits().Empty() {
		warnOfManualEdits(ctx, c.prior, c.config)
	}
	c.warnOfStrays(ctx)
	c.warnOfUnsentFields(ctx)
	coarse := Plan{Outputs: c.coarseOutputs(c.priorShaped())}
	if c.hasUnknowns() || c.engine.run.definition(c.Ref).changing && c.writes() {
		return coarse, nil
	}
	if err := c.checkPlaceholders(c.prior.lastSeen()); err != nil {
		return Plan{}, err
	}
	if !c.writes() {
		return Plan{Outputs: c.fineOutputs(exchange{})}, nil
	}
	x, err := c.previewUpdate(ctx)
	if immutable, found := errors.AsType[*immutableError](err); found {
		if err := c.replaces(immutable, x.live); err != nil {
			return Plan{}, err
		}
		warnOfReplacement(ctx, c.Ref, withRemedy(immutable, "To forbid that, set replace_on_immutable = false.").Error())
		return Plan{Outputs: unforeseeable, Replace: true}, nil
	}
	switch {
	case err != nil:
		return Plan{Outputs: c.untriedOutputs(coarse.Outputs)}, c.engine.unlessCurable(ctx, err, c.Ref)
	case c.changesVersion():
		return coarse, nil
	}
	x.replayed = c.replay(ctx, x)
	return Plan{Outputs: c.fineOutputs(x)}, nil
}

// untriedOutputs plans an update that the server could not try out. The first
// plan promises as little as it can. The second, during apply, may not take
// back what the first promised, and so keeps what the change does not touch.
func (c *change) untriedOutputs(coarse Outputs) Outputs {
	if c.hasUnknowns() || c.history().isFirstPlan() || c.changesVersion() {
		return coarse
	}
	return c.fineOutputs(exchange{})
}

// changesVersion reports whether state has the object in the shape of another version.
func (c *change) changesVersion() bool {
	return c.prior.lastSeen()["apiVersion"] != c.Ref.APIVersion
}

func (c *change) hasUnknowns() bool {
	return c.config.Unknown || tree.HasUnknown(c.declared) || tree.HasUnknown(c.config.WriteOnlyVersion) ||
		c.writeOnly.due && tree.HasUnknown(c.config.WriteOnly)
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
