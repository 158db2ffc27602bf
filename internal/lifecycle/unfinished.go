package lifecycle

import (
	"context"
	"fmt"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// afterFailure returns a state that is right whether a failed update has taken
// effect in whole, in part or not at all. The change is nil if it was never begun.
func afterFailure(c *change, prior *Resource) Outcome {
	outcome := Outcome{Outputs: prior.Outputs, Memory: prior.Memory, Unwritten: true}
	if c == nil || !c.history().inDoubt.Load() {
		return outcome
	}
	memory := &outcome.Memory
	memory.Unfinished, memory.WaitPending, memory.WriteOnlyPending = true, c.config.Wait != nil, c.writeOnly.due
	if memory.WriteOnly != nil || c.writeOnly.outline != nil {
		memory.WriteOnly = morph.Merge(memory.WriteOnly, c.writeOnly.outline, c.kind.Schema)
	}
	if c.isRenamed() && !slices.Contains(memory.OtherNames, c.config.Manager) {
		memory.OtherNames = append(memory.OtherNames, c.config.Manager)
	}
	outcome.SensitiveFields = c.sensitiveEitherWay()
	return outcome
}

// sensitiveEitherWay returns the paths that are sensitive before the change or
// after it, or nil if those before will do.
func (c *change) sensitiveEitherWay() tree.Paths {
	before := c.sensitiveFields(c.prior.Settings)
	paths := slices.Clone(before)
	for _, path := range c.sensitiveFields(c.config.Settings) {
		// Its indexes count the items of a manifest that state does not hold.
		if pattern := path.Pattern(); !paths.Contain(pattern) {
			paths = append(paths, pattern)
		}
	}
	if len(paths) == len(before) {
		return nil
	}
	return paths
}

// noteStrays looks for what an unfinished update has left us holding. Being
// undeclared, that is no drift, and no plan would show it.
func (r *refresh) noteStrays() (err error) {
	memory := &r.state.Memory
	if !memory.Unfinished {
		return nil
	}
	survey := r.survey(r.state.Settings, morph.Resolve(r.withOutline(), r.kind.Schema, r.live), r.live, r.roles())
	strays := survey.Strays()
	memory.Unfinished, memory.Strays = len(survey.Live.Outermost(strays)) > 0, nil
	if memory.Unfinished {
		memory.Strays, err = ownership.EncodeSet(strays)
	}
	return err
}

// strays returns those that the refresh found, and that the configuration does not declare either.
func (c *change) strays() *fieldpath.Set {
	if c.prior == nil || c.prior.Memory.Strays == nil {
		return fieldpath.NewSet()
	}
	declared := c.document(c.withOutline(c.declared))
	return ownership.Filter(ownership.DecodeSet(c.prior.Memory.Strays), func(field fieldpath.Path) bool { return !declared.Holds(field) })
}

func (c *change) warnOfStrays(ctx context.Context) {
	if places := c.document(c.prior.lastSeen()).Outermost(c.strays()); len(places) > 0 {
		report.Warn(ctx, report.Warning{
			Summary: c.Ref.String() + " has fields from an update that was cut short",
			Detail:  fmt.Sprintf("The manifest does not declare %s, so the apply removes that.", places),
		})
	}
}

// discarded returns the fields that this change removes although the manifest in state does not have them.
func (c *change) discarded() *fieldpath.Set { return c.reverted().Union(c.strays()) }
