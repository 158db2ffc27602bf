package lifecycle

import (
	"context"
	"slices"

	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// writeOnly is manifest_wo's part in a change.
type writeOnly struct {
	// values is the fitted manifest_wo, or nil.
	values tree.Object
	// due means that the values are to be sent. Otherwise the live ones stay.
	due bool
	// outline has the write-only fields that the object has once the change is made.
	outline tree.Object
}

// writeOnlyIsDue goes by the version, since nothing can tell whether the values have changed.
func writeOnlyIsDue(prior, config *Resource) bool {
	return prior == nil || !tree.Equal(prior.WriteOnlyVersion, config.WriteOnlyVersion) || prior.Memory.WriteOnlyPending ||
		prior.Memory.WriteOnly == nil && config.WriteOnly != nil
}

func (c *change) fitWriteOnly() morph.Misfits {
	given, _ := c.config.WriteOnly.(tree.Object)
	values, misfits := c.kind.Fit(given)
	// Fit has resolved a namespace, which is for the manifest to say.
	tree.Paths{kinds.NamespacePath}.Delete(values)
	c.writeOnly = writeOnly{values: values, due: writeOnlyIsDue(c.prior, c.config)}
	switch {
	case !c.writeOnly.due:
		c.writeOnly.outline = c.stillWriteOnly(c.prior.Memory.WriteOnly)
		return nil
	case len(values) > 0:
		c.writeOnly.outline = morph.Outline(values, c.kind.Schema)
	case values != nil:
		// An empty outline would not survive in private state, and be due for ever.
		c.writeOnly.outline = tree.Object{"metadata": tree.Object{}}
	}
	for i := range misfits {
		misfits[i].Message += " (in manifest_wo)"
	}
	return misfits
}

const displacedList = "manifest_wo sets this list too, and would take its place: its items have no key by which to merge them. " +
	"Put the whole list into manifest_wo alone"

// displacedLists refuses a manifest of which manifest_wo would silently drop a part.
func (c *change) displacedLists() morph.Misfits {
	if c.writeOnly.values == nil {
		return nil
	}
	var misfits morph.Misfits
	for _, list := range morph.Displaced(c.declared, c.writeOnly.values, c.kind.Schema) {
		misfits = append(misfits, morph.Misfit{Fault: report.Fault{Path: list, Message: displacedList}})
	}
	return misfits
}

// warnOfUnsentFields explains, beside another change, why a field that
// manifest_wo has gained is not sent, and one that it has lost still is.
func (c *change) warnOfUnsentFields(ctx context.Context) {
	if c.writeOnly.due || tree.HasUnknown(c.config.WriteOnly) {
		return
	}
	sent, configured := c.writeOnly.outline, morph.Outline(c.writeOnly.values, c.kind.Schema)
	exceeds := func(a, b tree.Object) bool {
		return slices.ContainsFunc(morph.Placeholders(a), func(path tree.Path) bool { return c.kind.Schema.Lookup(path, a, b) == nil })
	}
	if exceeds(sent, configured) || exceeds(configured, sent) {
		report.Warn(ctx, report.Warning{
			Summary: c.Ref.String() + " keeps its earlier write-only fields",
			Detail:  "manifest_wo has other fields than when it was last sent. To send it again, change manifest_wo_version.",
		})
	}
}

// stillWriteOnly takes out of an outline the fields that have moved into the manifest.
func (c *change) stillWriteOnly(outline tree.Object) tree.Object {
	var moved []tree.Edit
	for _, path := range morph.Placeholders(outline) {
		schema := c.kind.Schema
		if !tree.IsUnknown(c.config.WriteOnly) && schema.Lookup(path, outline, c.writeOnly.values) == nil && schema.Lookup(path, outline, c.declared) != nil {
			moved = append(moved, tree.Edit{Path: path})
		}
	}
	return tree.Edited(outline, moved)
}

// sentValues returns the values that are due.
func (w writeOnly) sentValues() tree.Object {
	if !w.due {
		return nil
	}
	return w.values
}

// withOutline returns a fitted manifest with a placeholder for each write-only value.
func (c *change) withOutline(fitted tree.Object) tree.Object {
	return morph.Merge(fitted, c.writeOnly.outline, c.kind.Schema)
}

// whole returns all that the configuration says of the object, with the live
// values for those that only the cluster holds.
func (c *change) whole(live tree.Object) tree.Object {
	schema := c.kind.Schema
	if c.writeOnly.due {
		return morph.Resolve(morph.Merge(c.declared, c.writeOnly.values, schema), schema, live)
	}
	// The live values must be sent again, or the server would remove them. One
	// that it has lost is better restored than left out.
	if tree.HasUnknown(c.writeOnly.values) {
		return morph.Resolve(c.withOutline(c.declared), schema, live)
	}
	return morph.Resolve(c.withOutline(c.declared), schema, live, c.writeOnly.values)
}
