package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// A Plan is what can be promised about a change.
type Plan struct {
	Outputs
	Replace bool
}

var unforeseeable = Outputs{Object: tree.Unknown{}, SensitiveObject: tree.Unknown{}}

// PlanCreate plans a new object. The server's opinion of it serves for diagnostics only.
func (e *Engine) PlanCreate(ctx context.Context, config Resource) (Plan, error) {
	ref := kinds.RefOf(config.manifest())
	if ref.APIVersion == "" || ref.Kind == "" {
		return Plan{Outputs: unforeseeable}, nil
	}
	if planned, _ := e.run.definition(ref.GroupKind()); planned {
		return Plan{Outputs: unforeseeable}, nil
	}
	c, err := e.prepare(ctx, nil, &config)
	if err != nil {
		return Plan{Outputs: unforeseeable}, e.unlessCurable(ctx, err, ref)
	}
	c.history().awaited.Store(true)
	if !c.hasUnknowns() {
		err = e.unlessCurable(ctx, c.previewCreate(ctx), ref)
	}
	return Plan{Outputs: c.coarseOutputs(c.shape(c.identity(), config.Settings))}, err
}

// PlanUpdate plans the way from a refreshed state to a configuration.
func (e *Engine) PlanUpdate(ctx context.Context, prior, config Resource) (Plan, error) {
	ref := prior.Ref()
	report.About(ctx, ref.String())
	if isQuiet(&prior, &config) {
		warnOfManualEdits(ctx, &prior, &config)
		return Plan{Outputs: prior.Outputs}, nil
	}
	if moved := movedParts(ref, config.manifest()); len(moved) > 0 {
		warnOfReplacement(ctx, ref, fmt.Sprintf("An object's %s cannot change.", strings.Join(moved, " and ")))
		return Plan{Outputs: unforeseeable, Replace: true}, nil
	}
	warnOfManualEdits(ctx, &prior, &config)
	e.noteDefinition(ref, &prior, &config)
	if kinds.RefOf(config.manifest()).APIVersion == "" {
		return Plan{Outputs: blindOutputs(&prior, &config)}, nil
	}
	c, err := e.prepare(ctx, &prior, &config)
	if err != nil {
		return planUnchecked(c, Plan{Outputs: blindOutputs(&prior, &config)}, e.unlessCurable(ctx, err, ref))
	}
	return c.planUpdate(ctx)
}

func (c *change) planUpdate(ctx context.Context) (Plan, error) {
	coarse := Plan{Outputs: c.coarseOutputs(c.priorShaped())}
	if planned, _ := c.engine.run.definition(c.Ref.GroupKind()); c.hasUnknowns() || planned && c.writes() {
		return coarse, nil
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
		return planUnchecked(c, coarse, c.engine.unlessCurable(ctx, err, c.Ref))
	case c.prior.lastSeen()["apiVersion"] != c.Ref.APIVersion:
		// State has the object in the shape of another version.
		return coarse, nil
	}
	return Plan{Outputs: c.fineOutputs(x)}, nil
}

// planUnchecked plans an update that the server could not try out. The first
// plan promises as little as it can. The second, during apply, may not take
// back what the first promised, and so keeps what the change does not touch.
func planUnchecked(c *change, coarse Plan, err error) (Plan, error) {
	if c == nil || c.hasUnknowns() || c.history().refreshed.Load() || c.prior.lastSeen()["apiVersion"] != c.Ref.APIVersion {
		return coarse, err
	}
	return Plan{Outputs: c.fineOutputs(exchange{})}, err
}

func (c *change) hasUnknowns() bool {
	return c.config.Unknown || tree.HasUnknown(c.declared) || tree.HasUnknown(c.config.WriteOnlyVersion) ||
		sendsWriteOnly(c.prior, c.config) && tree.HasUnknown(c.config.WriteOnly)
}

// noteDefinition lets the objects that depend on a CRD know that it is about to change.
func (e *Engine) noteDefinition(ref kinds.Ref, prior, config *Resource) {
	defines := kinds.For(ref.GroupKind()).Defines
	if defines == nil || !e.run.of(ref).refreshed.Load() || prior.HasManifest(config) {
		return
	}
	for _, kind := range defines(prior.lastSeen()) {
		e.run.planDefinition(kind.GroupKind())
	}
}

// unlessCurable turns into a warning what the same apply could still cure, and returns the rest.
func (e *Engine) unlessCurable(ctx context.Context, err error, ref kinds.Ref) error {
	reason := cluster.Reason(err)
	planned, _ := e.run.definition(ref.GroupKind())
	_, isMisfit := errors.AsType[morph.Misfits](err)
	_, isGap := e.gapIn(err, ref)
	switch {
	case err == nil || errors.Is(err, ErrClusterUnknown) || reason == cluster.NoNamespace || reason == cluster.NoAccount:
		return nil
	case planned && (isMisfit || reason == cluster.NoKind):
		return nil
	case !isGap && !isRefusal(err):
		return inServersWords(err)
	}
	report.Warn(ctx, report.Warning{
		Summary: "The cluster does not accept this manifest yet",
		Detail: fmt.Sprintf("%s: %s\n\nThe apply will fail unless that has changed by then, as it may through other resources of this plan.",
			ref, report.Sentence(err.Error())),
	})
	return nil
}

// isRefusal reports whether admission or authorization said no to a dry run.
func isRefusal(err error) bool {
	dryRun, isDryRun := errors.AsType[dryRunError](err)
	reason := cluster.Reason(dryRun.error)
	return isDryRun && (reason == cluster.Refused || reason == cluster.Forbidden || reason == cluster.Absent)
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

// warnOfReplacement says why, since neither CLI can point at a field inside a dynamic value.
func warnOfReplacement(ctx context.Context, ref kinds.Ref, why string) {
	report.Warn(ctx, report.Warning{Summary: ref.String() + " will be replaced", Detail: why})
}

// mostPlaces keeps a warning readable.
const mostPlaces = 20

func warnOfManualEdits(ctx context.Context, prior, config *Resource) {
	places := prior.Memory.ManualPlaces
	if len(places) == 0 || config.Ownership == Patch {
		return
	}
	list := strings.Join(places[:min(len(places), mostPlaces)], "\n  ")
	if len(places) > mostPlaces {
		list += fmt.Sprintf("\n  and %d more", len(places)-mostPlaces)
	}
	advice := "They stay. Add them to the manifest or to computed_fields, or set revert_manual_edits = true in the field_manager block."
	if config.RevertManualEdits {
		advice = "revert_manual_edits is set, so those that the configuration does not take up will be removed."
	}
	report.Warn(ctx, report.Warning{
		Summary: prior.Ref().String() + " has fields that were added by hand",
		Detail:  "  " + list + "\n\n" + advice,
	})
}
