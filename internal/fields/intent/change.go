package intent

import (
	"cmp"
	"errors"
	"reflect"
	"slices"

	"terraform-provider-kubernetes/internal/fields/drift"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// A Config is what the configuration says of one object.
type Config struct {
	Policy Policy
	// Manifest has null fields only if it was read from a text.
	Manifest tree.Object
	// Respelled are the places whose values YAML has read from another spelling, in Manifest or in WriteOnly.
	Respelled tree.Paths
	// WriteOnly is manifest_wo: an object, unknown or nil.
	WriteOnly any
	// WriteOnlyDue means that its values are to be sent. Otherwise the live ones stay.
	WriteOnlyDue bool
	// Stamp is written into the object. If it is empty, the stamp that the object has stays.
	Stamp kinds.Stamp
}

// A Prior is what state says of one object.
type Prior struct {
	Policy Policy
	// Manifest has the drift that refreshes have written into it. It is nil if
	// the state has just come from another provider.
	Manifest tree.Object
	// Unwritten means that the manifest is not the one that we last wrote, so that Baseline does not tell its nulls.
	Unwritten bool
	// Seen is the object as it was last read.
	Seen     tree.Object
	Baseline Baseline
	// Stamp is the one that was last written.
	Stamp kinds.Stamp
}

// A Change is the difference between an object's state and its configuration. It is built from those
// two alone, so the plan and the apply get the same one.
type Change struct {
	Kind   morph.Kind
	Policy Policy
	// Prior is nil on create.
	Prior *Prior
	Stamp kinds.Stamp

	// Declared is the fitted manifest, placeholders included.
	Declared  tree.Object
	WriteOnly WriteOnly
	// Before and After are the two manifests of an update, ready to be compared.
	Before, After tree.Object
	// Changes are the places where they differ.
	Changes []drift.Change

	// nulls are the null fields of the manifest that Declared has a value for.
	nulls tree.Paths
}

// NewChange fits a configuration to its kind. If it does not fit, it returns both the change and an
// error.
func NewChange(kind morph.Kind, config Config, prior *Prior) (*Change, error) {
	c := &Change{Kind: kind, Policy: config.Policy.withStandIns(kind, config.Manifest), Stamp: config.Stamp}
	var misfits, writeOnlyMisfits morph.Misfits
	c.nulls = nullsToSend(kind, config.Manifest, prior)
	c.Declared, misfits = kind.Fit(config.Manifest, c.nulls...)
	c.WriteOnly, writeOnlyMisfits = newWriteOnly(kind, config, c.Declared, prior)
	if prior != nil {
		c.Prior = new(*prior)
		c.Prior.Policy = prior.Policy.withStandIns(kind, prior.Manifest)
		c.compareWithPrior()
	}
	if misfits = slices.Concat(misfits, writeOnlyMisfits, kind.Garbled(config.Respelled, config.Manifest, config.WriteOnly)); len(misfits) > 0 {
		return c, misfits
	}
	return c, c.Policy.checkSensitiveFields(kind, morph.Merge(c.Declared, c.WriteOnly.values, kind.Schema))
}

func (c *Change) compareWithPrior() {
	seen, schema := c.Prior.Seen, c.Kind.Schema
	c.After = morph.Resolve(c.Declared, schema, seen)
	c.Before = morph.Resolve(c.Prior.fitted(c.Kind), schema, seen)
	// The refresh went by the old computed_fields.
	if !reflect.DeepEqual(c.Prior.Policy.ComputedFields, c.Policy.ComputedFields) {
		computed := c.computed()
		c.Before = tree.Edited(c.Before, append(computed.dropped(), computed.added()...))
	}
	c.Changes = drift.Changes(c.Before, c.After, schema)
	if c.IsMove() && c.TakesOver() {
		c.Changes = slices.DeleteFunc(c.Changes, c.isMadeAlready)
	}
}

// Writes reports whether an update has anything to send.
func (c *Change) Writes() bool {
	return len(c.Changes) > 0 || c.WriteOnly.Due || c.Prior.Policy.Manager != c.Policy.Manager || !c.Discarded().Empty() ||
		c.Stamp != "" && c.Stamp != c.Prior.Stamp
}

// HasUnknowns reports whether a value to be sent is known only at apply.
func (c *Change) HasUnknowns() bool {
	return tree.HasUnknown(c.Declared) || c.WriteOnly.Due && tree.HasUnknown(c.WriteOnly.given)
}

// Whole returns all that the configuration says of the object, with the live
// values for those that only the cluster holds. Live is nil for a new object.
func (c *Change) Whole(live tree.Object) tree.Object {
	whole := c.WriteOnly.resolve(c.Declared, live)
	for _, path := range c.nulls {
		if path.Get(whole) == (tree.Null{}) {
			path.Set(whole, nil)
		}
	}
	// An object that is written again is kept no longer, even if that leaves its stamp empty.
	if stamp := cmp.Or(c.Stamp, ownership.StampOf(live)); (stamp != "" || ownership.KeptByManifest(live)) && c.Policy.Ownership != Patch {
		kinds.StampPath.Set(whole, string(stamp))
	}
	return whole
}

// Document pairs an object with the schema of the change's kind.
func (c *Change) Document(root tree.Object) ownership.Document { return Document(c.Kind, root) }

const nothingToKeep = "this is the placeholder for a value in the cluster, but there is none to keep. " +
	"Put the real value here or in manifest_wo, or remove the field"

// CheckPlaceholders returns an error for each placeholder whose value is neither in manifest_wo nor in
// the object. The object is nil if it is new.
func (c *Change) CheckPlaceholders(object tree.Object) error {
	schema, isLeft := c.Kind.Schema, c.Policy.leftToOthers(c.Kind)
	whole := morph.Merge(c.Declared, c.WriteOnly.values, schema)
	kept := schema.Translator(whole, object)
	var faults []error
	for _, path := range morph.Placeholders(whole) {
		if object == nil || kept.Lookup(path) == nil && !isLeft(path) && !c.WriteOnly.holds(path) {
			faults = append(faults, &report.Fault{Path: path, Message: nothingToKeep})
		}
	}
	return errors.Join(faults...)
}

// ChangedWithin narrows the places that the server objects to, often all of spec, down to those that changed.
func (c *Change) ChangedWithin(objected tree.Paths) tree.Paths {
	places := objected.Set()
	var fields tree.Paths
	for _, change := range c.Changes {
		if places.Overlap(change.Path) {
			fields = append(fields, change.Path)
		}
	}
	if c.Prior != nil && c.TakesOver() {
		fields = c.differingWithin(fields)
	}
	if expected := c.Kind.Rules.Immutable(c.Before); slices.ContainsFunc(fields, expected.Overlap) {
		return slices.DeleteFunc(fields, func(field tree.Path) bool { return !expected.Overlap(field) })
	}
	if len(fields) == 0 {
		return objected
	}
	return fields
}

// differingWithin narrows changed places down to the single values in which the manifest and the object
// differ. The diff of a takeover cannot show those, since its old manifest is only a guess.
func (c *Change) differingWithin(changed tree.Paths) tree.Paths {
	var fields tree.Paths
	before := c.Kind.Schema.Translator(c.After, c.Before)
	for _, d := range drift.Compare(c.After, c.Prior.Seen, c.Kind.Schema) {
		if changed.Overlap(d.Path) && (!isServersDoing(d) || before.Lookup(d.Path) != nil) {
			fields = append(fields, d.Path)
		}
	}
	for _, change := range c.Changes {
		if change.Removed && changed.Contain(change.Path) {
			fields = append(fields, change.Path)
		}
	}
	return fields
}

// ApplyPatch returns a body as an apply patch. One that only names its object
// would leave no entry in managedFields, and the server records nobody's later
// edits of such an object. An empty map, which is not stored, gives us an entry.
func (c *Change) ApplyPatch(body tree.Object) tree.Object {
	patch := c.Kind.Sendable(body)
	if len(drift.Changes(kinds.RefOf(patch).Stub(), patch, c.Kind.Schema)) == 0 {
		kinds.Annotations.Set(patch, tree.Object{})
	}
	return patch
}
