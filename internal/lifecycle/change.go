package lifecycle

import (
	"context"
	"errors"
	"reflect"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/drift"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/ownership"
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

// prepare fits the configuration to its kind. If that fails with
// [morph.Misfits], the change is returned too.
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
	t.conceal(ctx, config.Settings, declared)
	if prior != nil {
		report.Conceal(ctx, prior.SensitiveObject)
		c.compareWithPrior()
	}
	if len(misfits) > 0 {
		return c, misfits
	}
	return c, nil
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

// noLongerComputed returns the drift that the refresh did not write into the manifest.
func (c *change) noLongerComputed(seen tree.Object) []tree.Edit {
	wasLeft, isLeft := c.leftToOthers(c.prior.Settings), c.leftToOthers(c.config.Settings)
	var edits []tree.Edit
	for _, d := range drift.Compare(c.before, seen, c.kind.Schema) {
		if wasLeft(d.Path) && !isLeft(d.Path) && !c.prior.Memory.Accepted.Has(d) {
			edits = append(edits, d.Edit())
		}
	}
	return edits
}

// newlyComputed undoes the drift that the refresh did write, which must not
// pass for a new configured value. Nor is an imported object's first one new.
func (c *change) newlyComputed(seen tree.Object) []tree.Edit {
	schema, isLeft := c.kind.Schema, c.leftToOthers(c.config.Settings)
	var edits []tree.Edit
	for _, d := range drift.Compare(c.after, c.before, schema) {
		place, found := schema.Translate(d.Path, c.after, c.before)
		imported := c.prior.Memory.TakeOver && schema.Lookup(d.Path, c.after, seen) != nil
		if found && isLeft(d.Path) && (imported || c.prior.Memory.Overwritten.Has(d.Declaration())) {
			edits = append(edits, tree.Edit{Path: place, Value: d.Declared})
		}
	}
	return edits
}

// changes returns the places where the configuration differs from the refreshed manifest.
func (c *change) changes() []drift.Change {
	return drift.Changes(c.before, c.after, c.kind.Schema)
}

// reverted returns the edits by hand that this change removes.
func (c *change) reverted() *fieldpath.Set {
	if !c.config.RevertManualEdits {
		return fieldpath.NewSet()
	}
	return c.manualEdits()
}

// manualEdits returns those that the refresh found, and that the configuration has not taken up since.
func (c *change) manualEdits() *fieldpath.Set {
	fields := fieldpath.NewSet()
	if c.prior == nil || len(c.prior.Memory.ManualEdits) == 0 {
		return fields
	}
	for _, encoded := range c.prior.Memory.ManualEdits {
		fields = fields.Union(ownership.DecodeSet(encoded))
	}
	declared, seen := c.document(c.withOutline(c.declared)), c.document(c.prior.lastSeen())
	isLeft := c.leftToOthers(c.config.Settings)
	spared := ownership.Filter(fields, func(field fieldpath.Path) bool {
		path, _ := seen.Locate(field)
		return declared.Holds(field) || isLeft(path)
	})
	return ownership.Filter(fields, func(field fieldpath.Path) bool { return !ownership.Touches(spared, field) })
}

// writes reports whether an update has anything to send.
func (c *change) writes() bool {
	return len(c.changes()) > 0 || c.writeOnly.due || c.prior.Manager != c.config.Manager || !c.reverted().Empty()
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
	reverts := config.RevertManualEdits && len(prior.Memory.ManualEdits) > 0
	return !config.Unknown && !reverts && !writeOnlyIsDue(prior, config) && !waitIsDue(prior, config) &&
		prior.Manager == config.Manager &&
		reflect.DeepEqual(prior.SensitiveFields, config.SensitiveFields) &&
		reflect.DeepEqual(prior.ComputedFields, config.ComputedFields) &&
		prior.HasManifest(config)
}

// roles says who yields to this change.
func (c *change) roles() ownership.Roles {
	roles := ownership.Roles{Manager: c.config.Manager}
	if c.takesOver() {
		roles.Former = []string{ownership.OldProviders}
		if c.prior != nil {
			roles.Former = append(roles.Former, c.prior.Memory.Authors...)
		}
	}
	if c.isRenamed() {
		roles.Former = append(roles.Former, c.prior.Manager)
	}
	return roles
}

// takesOver reports whether this is our first write to an object that others made.
func (c *change) takesOver() bool {
	if c.prior == nil {
		return c.config.Ownership == Adopt
	}
	return (c.prior.Memory.TakeOver || c.prior.Manifest == nil) && c.config.Ownership != Patch
}

// isRenamed is false for a patch on an imported object: the default name in its state was never ours.
func (c *change) isRenamed() bool {
	return c.prior != nil && c.prior.Manager != c.config.Manager &&
		(c.config.Ownership != Patch || c.prior.Ownership == Patch || !c.prior.Memory.TakeOver)
}

const nothingToKeep = "this is the placeholder for a value that was in the cluster, " +
	"but a new object has none to keep. Put the real value here, or in manifest_wo"

// checkPlaceholders refuses to create an object from a configuration that lacks its values.
func (c *change) checkPlaceholders() error {
	var faults []error
	for _, path := range morph.Placeholders(morph.Merge(c.declared, c.writeOnly.values, c.kind.Schema)) {
		faults = append(faults, &report.Fault{Path: path, Message: nothingToKeep})
	}
	return errors.Join(faults...)
}
