package lifecycle

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

func (t target) survey(s Settings, declared, live tree.Object, roles ownership.Roles) ownership.Survey {
	return ownership.Survey{Live: t.document(live), Declared: t.document(declared), Roles: roles, Spared: t.leftToOthers(s)}
}

func (r *refresh) noteManualEdits() error {
	memory := &r.state.Memory
	memory.ManualEdits, memory.ManualPlaces = nil, nil
	if r.state.Ownership == Patch {
		return nil
	}
	survey := r.survey(r.state.Settings, r.withOutline(), r.live, r.roles())
	edits := survey.ManualEdits()
	if len(edits) > 0 {
		memory.ManualEdits = map[string]tree.Object{}
	}
	for _, manager := range slices.Sorted(maps.Keys(edits)) {
		encoded, err := ownership.EncodeSet(edits[manager])
		if err != nil {
			return err
		}
		memory.ManualEdits[manager] = encoded
		for _, place := range survey.Live.Outermost(edits[manager]) {
			memory.ManualPlaces = append(memory.ManualPlaces, fmt.Sprintf("%s (by %s)", place, manager))
		}
	}
	return nil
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

// reverted returns the edits by hand that this change removes.
func (c *change) reverted() *fieldpath.Set {
	if !c.config.RevertManualEdits {
		return fieldpath.NewSet()
	}
	return c.manualEdits()
}

// stillManual spares an edit that a controller has come to share since the plan,
// and one that was made since, unless it is inside a list item that goes.
func (a attempt) stillManual(declared, live tree.Object) *fieldpath.Set {
	manual, reverted := fieldpath.NewSet(), a.reverted()
	if reverted.Empty() {
		return manual
	}
	items := ownership.Filter(reverted, func(field fieldpath.Path) bool { return field[len(field)-1].FieldName == nil })
	for _, fields := range a.survey(a.config.Settings, declared, live, a.roles()).ManualEdits() {
		manual = manual.Union(fields.Intersection(reverted)).Union(ownership.Within(fields, items))
	}
	return manual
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
