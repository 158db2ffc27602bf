package generate

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/render/chart/draw"
	"terraform-provider-kubernetes/internal/render/chart/place"
	"terraform-provider-kubernetes/internal/report/spelling"
	"terraform-provider-kubernetes/internal/tree"
)

// A keeper looks at the fields that have got new draws. It leaves those whole that it can, and names the losses.
type keeper struct {
	*casting
	result *Result
	// edits has the former values that stay, for each object of the blank run.
	edits map[int][]tree.Edit
	// unused are the calls whose draws have given way to those.
	unused map[draw.Call]bool
}

func (k *keeper) guard() {
	var signals [][]*field
	for _, group := range k.groups() {
		values := slices.DeleteFunc(slices.Clone(group), (*field).isSignal)
		if len(values) == 0 || k.keepValues(values) {
			signals = append(signals, slices.DeleteFunc(group, func(f *field) bool { return !f.isSignal() }))
		}
	}
	k.keepSignals(signals)
	for _, f := range k.fields {
		if f.IsSecretKey && k.getsOtherDraw(f) || k.isContradicted(f) {
			k.lose(f)
		}
		// The chart decides on a key that it reads from a Secret, since that may have been changed by hand.
		if k.Repeats && (f.isTimed || f.isSignal() || f.isRead && !f.IsSecretKey) && k.fits(f) {
			k.keep(f, f)
		}
	}
}

// isSignal reports whether a field only serves to restart pods, so that its value is no loss.
func (f *field) isSignal() bool {
	return isPodAnnotation(f.At) || len(f.landings) > 0 && !slices.ContainsFunc(f.landings, func(l *landing) bool { return !l.isSummary })
}

// isNew reports whether a landing has a new draw for which there is no reason such as a certificate's new names.
func (k *keeper) isNew(l *landing) bool {
	return k.verdicts[l.call] == draw.Differs && k.verdicts[l.outer] != draw.Due
}

// isAtStake reports whether the render changes a field that exists, and whose draws are not at hand.
func (k *keeper) isAtStake(f *field) bool {
	return f.formerAt != nil && (k.lacksDraws(f) || f.isUnexplained || k.isErratic(f)) &&
		place.Stored(f.former, f.formerAt) != place.Stored(k.final.aligned[f.object], f.At)
}

// fits reports whether a field exists, and nothing in it changes but what is generated.
func (k *keeper) fits(f *field) bool {
	hasFixedLength := !f.isTimed && !f.isRead && !slices.ContainsFunc(f.landings, func(l *landing) bool { return !l.call.HasFixedLength() })
	return f.formerAt != nil && k.final.aligned[f.object] != nil && f.Fits(f.formerText(), f.textIn(k.final), hasFixedLength)
}

// isRenewed reports whether a field has to change, for a certificate that is due or a hash of another password.
func (k *keeper) isRenewed(f *field) bool {
	return slices.ContainsFunc(f.landings, func(l *landing) bool {
		return k.verdicts[l.call] == draw.Due || k.verdicts[l.call] == draw.Follows &&
			!slices.ContainsFunc(f.landings, func(other *landing) bool { return other.outer == l.outer && k.isNew(other) })
	})
}

// keepValues reports whether it has left a group whole.
func (k *keeper) keepValues(group []*field) bool {
	atStake := slices.DeleteFunc(slices.Clone(group), func(f *field) bool { return !k.isAtStake(f) })
	if len(atStake) == 0 {
		return false
	}
	// A new field can stay with the others if it only repeats one of them.
	models := map[string]*field{}
	for _, f := range group {
		if k.fits(f) && !k.isRenewed(f) {
			models[place.Stored(k.final.aligned[f.object], f.At)] = f
		}
	}
	modelOf := func(f *field) *field {
		model := models[place.Stored(k.final.aligned[f.object], f.At)]
		switch {
		case f.formerAt == nil && model != nil && model.IsSecretKey == f.IsSecretKey:
			return model
		case k.fits(f) && !k.isRenewed(f):
			return f
		}
		return nil
	}
	if slices.ContainsFunc(group, func(f *field) bool { return modelOf(f) == nil }) {
		for _, f := range atStake {
			k.lose(f)
		}
		return false
	}
	for _, f := range group {
		k.keepWhole(f, modelOf(f))
	}
	return true
}

// keepSignals lets a checksum stay only if nothing that it may cover changes, since its text does not show that.
func (k *keeper) keepSignals(groups [][]*field) {
	signals := slices.DeleteFunc(slices.Concat(groups...), func(f *field) bool { return !k.isAtStake(f) || !k.fits(f) || k.isRenewed(f) })
	if len(signals) > 0 && k.configurationStays() {
		for _, f := range signals {
			k.keepWhole(f, f)
		}
	}
}

// configurationStays reports whether all Secrets and ConfigMaps hold what they have held.
func (k *keeper) configurationStays() bool {
	var objects []int
	for i, o := range k.blank.Objects {
		kind := k.identity(o.Manifest).GroupKind
		if (kind == place.Secret || kind == schema.GroupKind{Kind: "ConfigMap"}) && HookEvents(o.Manifest) == "" {
			objects = append(objects, i)
		}
	}
	formers := k.formersOf(objects)
	return !slices.ContainsFunc(objects, func(i int) bool {
		manifest, former := tree.Edited(k.final.aligned[i], k.edits[i]), formers[i].Manifest
		return slices.ContainsFunc([]string{"data", "stringData", "binaryData"}, func(part string) bool {
			keys := tree.At(part).Child(tree.Every{})
			return slices.ContainsFunc(append(keys.Expand(manifest), keys.Expand(former)...), func(key tree.Path) bool {
				return place.Stored(manifest, key) != place.Stored(former, key)
			})
		})
	})
}

// keep gives a field the former value of a model, which is mostly the field itself.
func (k *keeper) keep(f, model *field) {
	k.edits[f.object] = append(k.edits[f.object], tree.Edit{Path: f.At, Value: place.Carried(f.At, model.former, model.formerAt)})
}

// keepWhole also tells the next render that the field holds values whose draws are not at hand.
func (k *keeper) keepWhole(f, model *field) {
	k.keep(f, model)
	k.result.Draws = append(k.result.Draws, draw.Draw{Places: []draw.Place{{Field: f.id}}})
	for _, l := range f.landings {
		if k.verdicts[l.call] != draw.Fits {
			k.unused[l.call] = true
		}
	}
}

// store keeps a call's draw for the next render.
func (k *keeper) store(u *draw.Use) {
	d := u.Result
	d.Template, d.Function, d.Arguments, d.Places = "", u.Function, u.Digest(), k.placesOf(u.Call)
	if k.unused[u.Call] && len(d.Value) >= spelling.Distinctive {
		k.result.Notes = strings.ReplaceAll(k.result.Notes, d.Value, "(unchanged)")
	}
	if d.Places != nil && !k.unused[u.Call] && !k.erratic[u.Series] {
		k.result.Draws = append(k.result.Draws, d)
	}
}
