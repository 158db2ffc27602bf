package intent

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/fields/drift"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// An Observation compares a live object with what state declares of it.
type Observation struct {
	kind  morph.Kind
	prior Prior
	live  tree.Object
	// Declared is the fitted manifest.
	Declared tree.Object
	// outlined adds a placeholder, which matches any value, for each write-only value.
	outlined tree.Object
	// roles names no former managers, which matter only to a write.
	roles ownership.Roles
}

// Observe begins the comparison.
func Observe(kind morph.Kind, prior Prior, live tree.Object) Observation {
	prior.Policy = prior.Policy.withStandIns(kind, prior.Manifest)
	o := Observation{kind: kind, prior: prior, live: live, Declared: prior.fitted(kind), roles: ownership.Roles{Manager: prior.Policy.Manager}}
	if o.outlined = o.Declared; prior.Baseline.WriteOnly != nil {
		o.outlined = morph.Merge(o.Declared, prior.Baseline.WriteOnly, kind.Schema)
	}
	return o
}

// Drift returns the differences between the manifest and the live object. It leaves out what the
// server made of our own write, and the fields that are left to others.
func (o Observation) Drift() []drift.Difference {
	isLeft, onlyOthers := o.prior.Policy.leftToOthers(o.kind), sync.OnceValue(o.heldByOthersOnly)
	filled := filledIn(o.kind, o.Declared, o.live, o.roles.Manager)
	return slices.DeleteFunc(drift.Compare(o.outlined, o.live, o.kind.Schema), func(d drift.Difference) bool {
		// An object of nulls is what an earlier refresh left of a removed one.
		emptied := d.Live == nil && tree.IsZero(d.Declared) && !tree.IsZero(d.Path.Get(o.prior.Manifest))
		onlyWriteOnly := d.Declared != nil && d.Path.Get(o.Declared) == nil
		return emptied || onlyWriteOnly || o.prior.Baseline.Accepted.Has(d) || isLeft(d.Path) || filled.Contain(d.Path) ||
			// If nobody has written the atomic value around it, an added field is a new default.
			d.Declared == nil && !onlyOthers().Has(Document(o.kind, o.Declared).Field(d.Path))
	})
}

func (o Observation) heldByOthersOnly() *fieldpath.Set {
	ledger := ownership.LedgerOf(o.live)
	return ledger.Held(o.roles.Others).Difference(ledger.Held(o.roles.Ours))
}

// Baseline returns the prior one with what this look at the object adds, given
// the drift that is written into the manifest.
func (o Observation) Baseline(drifted []drift.Difference) (Baseline, error) {
	baseline := o.prior.Baseline.Overwriting(drifted)
	err := errors.Join(o.noteManualEdits(&baseline), o.noteUndeclared(&baseline))
	return baseline, err
}

func (o Observation) survey(declared tree.Object) ownership.Survey {
	return ownership.Survey{
		Live: Document(o.kind, o.live), Declared: Document(o.kind, declared), Roles: o.roles, Spared: o.prior.Policy.leftToOthers(o.kind),
	}
}

func (o Observation) noteManualEdits(baseline *Baseline) error {
	baseline.ManualEdits, baseline.ManualPlaces = nil, nil
	if o.prior.Policy.Ownership == Patch {
		return nil
	}
	survey := o.survey(o.outlined)
	edits := survey.ManualEdits()
	if len(edits) > 0 {
		baseline.ManualEdits = map[string]tree.Object{}
	}
	for _, manager := range slices.Sorted(maps.Keys(edits)) {
		encoded, err := ownership.EncodeSet(edits[manager])
		if err != nil {
			return err
		}
		baseline.ManualEdits[manager] = encoded
		for _, place := range survey.Live.Outermost(edits[manager]) {
			baseline.ManualPlaces = append(baseline.ManualPlaces, fmt.Sprintf("%s (by %s)", place, manager))
		}
	}
	return nil
}

// noteUndeclared records the fields that only we hold and that the manifest in state does not declare,
// as an update leaves them that has failed or was killed. No plan would show them otherwise.
func (o Observation) noteUndeclared(baseline *Baseline) (err error) {
	isOthers := (baseline.Inherited || baseline.TakeOver) && !baseline.Unfinished || !ownership.StampOf(o.live).Admits(o.prior.Stamp)
	if baseline.Undeclared = nil; isOthers {
		return nil
	}
	survey := o.survey(o.outlined)
	undeclared := survey.Undeclared()
	if !undeclared.Empty() {
		// A placeholder may stand for a whole list or map.
		undeclared = o.survey(morph.Resolve(o.outlined, o.kind.Schema, o.live)).Undeclared()
	}
	if len(survey.Live.Outermost(undeclared)) == 0 {
		baseline.Unfinished = false
		return nil
	}
	baseline.Undeclared, err = ownership.EncodeSet(undeclared)
	return err
}
