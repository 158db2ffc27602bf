package lifecycle

import (
	"context"
	"errors"
	"reflect"

	"terraform-provider-kubernetes/internal/drift"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// A change is the way from a resource's state to its configuration. Plan and
// apply build it alike, from those two alone, and so agree on it.
type change struct {
	target
	// prior is nil on create.
	prior  *Resource
	config *Resource

	// declared is the fitted manifest, placeholders included.
	declared  tree.Object
	writeOnly writeOnly
	// before and after are the two manifests, ready to be compared.
	before, after tree.Object
}

// prepare fits the configuration to its kind. If it does not fit, the change is returned too.
func (e *Engine) prepare(ctx context.Context, prior, config *Resource) (*change, error) {
	report.Conceal(ctx, config.WriteOnly)
	t, err := e.target(ctx, kinds.RefOf(config.manifest()))
	if err != nil {
		return nil, err
	}
	c := &change{target: t, prior: prior, config: config}
	declared, misfits := t.kind.Fit(config.manifest())
	c.declared = declared
	misfits = append(misfits, c.fitWriteOnly()...)
	misfits = append(misfits, c.displacedLists()...)
	t.conceal(ctx, config.Settings, declared)
	if prior != nil {
		report.Conceal(ctx, prior.SensitiveObject)
		c.compareWithPrior()
	}
	if len(misfits) > 0 {
		return c, misfits
	}
	return c, c.checkSensitiveFields()
}

func (c *change) compareWithPrior() {
	seen, schema := c.prior.lastSeen(), c.kind.Schema
	c.after = morph.Resolve(c.declared, schema, seen)
	c.before = morph.Resolve(c.fit(c.prior.manifest()), schema, seen)
	// The refresh went by the old computed_fields.
	if !reflect.DeepEqual(c.prior.ComputedFields, c.config.ComputedFields) {
		c.before = tree.Edited(c.before, append(c.noLongerComputed(seen), c.newlyComputed(seen)...))
	}
}

// changes returns the places where the configuration differs from the refreshed manifest.
func (c *change) changes() []drift.Change {
	return drift.Changes(c.before, c.after, c.kind.Schema)
}

// writes reports whether an update has anything to send.
func (c *change) writes() bool {
	return len(c.changes()) > 0 || c.writeOnly.due || c.prior.Manager != c.config.Manager || !c.discarded().Empty()
}

// waits reports whether the wait block has anything to wait for.
func (c *change) waits() bool {
	return c.config.Wait != nil && (c.prior == nil || c.writes() || waitIsDue(c.prior, c.config))
}

func waitIsDue(prior, config *Resource) bool {
	return prior.Memory.WaitPending || !reflect.DeepEqual(prior.Wait, config.Wait)
}

// isQuiet reports whether an update leaves the cluster and the outputs alone,
// as far as can be told without asking the cluster anything.
func isQuiet(prior, config *Resource) bool {
	discards := config.RevertManualEdits && len(prior.Memory.ManualEdits) > 0 || prior.Memory.Strays != nil
	return !config.Unknown && !discards && !writeOnlyIsDue(prior, config) && !waitIsDue(prior, config) &&
		prior.Manager == config.Manager &&
		reflect.DeepEqual(prior.SensitiveFields, config.SensitiveFields) &&
		reflect.DeepEqual(prior.ComputedFields, config.ComputedFields) &&
		prior.HasManifest(config)
}

const nothingToKeep = "this is the placeholder for a value in the cluster, but there is none to keep. " +
	"Put the real value here or in manifest_wo, or remove the field"

// checkPlaceholders refuses those for which neither manifest_wo nor the object,
// which is nil if it is new, has a value.
func (c *change) checkPlaceholders(object tree.Object) error {
	schema, isLeft := c.kind.Schema, c.leftToOthers(c.config.Settings)
	whole := morph.Merge(c.declared, c.writeOnly.values, schema)
	var faults []error
	for _, path := range morph.Placeholders(whole) {
		if object == nil || schema.Lookup(path, whole, object) == nil && !isLeft(path) && !c.isWriteOnly(path, c.writeOnly.outline) {
			faults = append(faults, &report.Fault{Path: path, Message: nothingToKeep})
		}
	}
	return errors.Join(faults...)
}
