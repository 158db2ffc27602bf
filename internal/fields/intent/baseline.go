package intent

import (
	"slices"

	"terraform-provider-kubernetes/internal/fields/drift"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// A Baseline is what earlier writes and refreshes have found out about an
// object. It holds no value of a sensitive or write-only field. Resources store
// it as JSON, so the names in its tags may never change.
type Baseline struct {
	// Accepted records where the server's answer to our last write differed from what we sent. Those
	// differences are not drift.
	Accepted drift.Record `json:"accepted,omitempty"`
	// Overwritten records the declared values that refreshes have since replaced with live ones, in the
	// manifest in state.
	Overwritten drift.Record `json:"overwritten,omitempty"`
	// Nulls are the paths, in order, of the nulls that were sent for the manifest in state.
	Nulls []string `json:"nulls,omitempty"`
	// WriteOnly is the outline of manifest_wo as it was last sent.
	WriteOnly tree.Object `json:"write_only,omitempty"`
	// ManualEdits holds, by manager and in the FieldsV1 format, the undeclared
	// fields that the last refresh found people to have added.
	ManualEdits map[string]tree.Object `json:"manual_edits,omitempty"`
	// ManualPlaces names those fields, so that a plan can do so without a request.
	ManualPlaces []string `json:"manual_places,omitempty"`
	// TakeOver means that the next write takes the manifest's fields from Authors and from people.
	TakeOver bool     `json:"take_over,omitempty"`
	Authors  []string `json:"authors,omitempty"`
	// Moved means that the resource was one of hashicorp/kubernetes's typed or patch-like resources.
	Moved bool `json:"moved,omitempty"`
	// WriteOnlyPending means that manifest_wo was due in an update that may not have taken effect.
	WriteOnlyPending bool `json:"write_only_pending,omitempty"`
	// Inherited means that our field manager may hold more than the manifest declares, because an import,
	// a move or an older release has left it so. That ends with the next write.
	Inherited bool `json:"inherited,omitempty"`
	// Unfinished means that an update has failed since, which may have added to that.
	Unfinished bool `json:"unfinished,omitempty"`
	// Undeclared has the undeclared fields that the last refresh found only us to hold, in the FieldsV1 format.
	Undeclared tree.Object `json:"strays,omitempty"`
	// OtherNames are the field managers that failed updates may have moved our fields to.
	OtherNames []string `json:"other_names,omitempty"`
}

// HasFieldsToRemove reports whether the last refresh found fields that a write
// under a policy would remove, although the manifest in state does not have them.
func (b Baseline) HasFieldsToRemove(policy Policy) bool {
	return policy.RevertManualEdits && len(b.ManualEdits) > 0 || b.Undeclared != nil
}

// Overwriting returns the baseline with the declared values that drift is about to replace in the manifest.
func (b Baseline) Overwriting(drifted []drift.Difference) Baseline {
	declarations := make([]drift.Difference, len(drifted))
	for i, difference := range drifted {
		declarations[i] = difference.Declaration()
	}
	b.Overwritten = b.Overwritten.With(declarations...)
	return b
}

// BaselineAfter returns the baseline after a write. It records where the answer
// differs from what was sent, and keeps the earlier record for what was not sent.
func (c *Change) BaselineAfter(sent, answer tree.Object) Baseline {
	// Not even a fingerprint of a write-only value may be stored.
	accepted := drift.Compare(c.WriteOnly.over(sent), answer, c.Kind.Schema)
	var prior Baseline
	if c.Prior != nil {
		prior = c.Prior.Baseline
	}
	if len(prior.Accepted) > 0 || prior.Moved || len(c.nulls) > 0 {
		stored := c.Kind.Schema.Translator(c.Declared, answer)
		for _, d := range drift.Compare(c.Declared, answer, c.Kind.Schema) {
			unit := c.Kind.Schema.Unit(d.Path, c.Declared)
			if prior.Accepted.Has(d) || d.Declared == (tree.Null{}) || prior.Moved && isUnitWrittenAs(c.Kind, unit, unit.Get(c.Declared), stored.Lookup(unit)) {
				accepted = append(accepted, d)
			}
		}
	}
	return c.WithNulls(Baseline{Accepted: drift.Record{}.With(accepted...), WriteOnly: c.WriteOnly.Outline, Moved: prior.Moved})
}

// BaselineInDoubt returns a baseline that is right whether a failed update has
// taken effect in whole, in part or not at all.
func (c *Change) BaselineInDoubt() Baseline {
	baseline := c.Prior.Baseline
	baseline.Unfinished, baseline.WriteOnlyPending = true, c.WriteOnly.Due
	if baseline.WriteOnly != nil || c.WriteOnly.Outline != nil {
		baseline.WriteOnly = morph.Merge(baseline.WriteOnly, c.WriteOnly.Outline, c.Kind.Schema)
	}
	if c.managers().isRenamed() && !slices.Contains(baseline.OtherNames, c.Policy.Manager) {
		baseline.OtherNames = append(slices.Clip(baseline.OtherNames), c.Policy.Manager)
	}
	return baseline
}

// Fingerprint returns a digest that is the same for two manifests that differ only in nulls. It is
// empty for a manifest with an unknown value.
func Fingerprint(manifest tree.Object) string {
	if tree.HasUnknown(manifest) {
		return ""
	}
	return drift.Record{}.With(drift.Difference{Declared: tree.WithoutNulls(manifest)})[0]
}
