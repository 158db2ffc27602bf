package generate

import (
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart/draw"
	"terraform-provider-kubernetes/internal/report/spelling"
)

// A Loss is a field in which a render replaces a generated value that something may rely on.
type Loss struct {
	// Ref has the release's namespace if the manifest names none.
	Ref  kinds.Ref
	Path string
}

// lose passes over a hook that is no Secret, since each run makes that anew.
func (k *keeper) lose(f *field) {
	manifest := k.final.aligned[f.object]
	loss := Loss{Ref: kinds.RefOf(manifest), Path: f.Name}
	loss.Ref.Namespace = k.identity(manifest).Namespace
	if (f.IsSecretKey || HookEvents(manifest) == "") && manifest != nil && !k.onlyGrows(f) && !slices.Contains(k.result.Losses, loss) {
		k.result.Losses = append(k.result.Losses, loss)
	}
}

// onlyGrows reports whether a field keeps all its lines, as one does that a chart looks up and adds to.
func (k *keeper) onlyGrows(f *field) bool {
	lines := strings.Split(f.textIn(k.final), "\n")
	return f.formerAt != nil && !slices.ContainsFunc(strings.Split(f.formerText(), "\n"), func(line string) bool { return !slices.Contains(lines, line) })
}

// getsOtherDraw reports whether a field loses one of its draws and gains another. To add a user to a file, or
// to remove one, does only half of that.
func (k *keeper) getsOtherDraw(f *field) bool {
	held, stays, gains := map[int]bool{}, map[int]bool{}, false
	for _, i := range k.held[f.id] {
		held[i] = true
	}
	for _, l := range f.landings {
		i, isMatched := k.matched[l.call]
		switch {
		case isMatched && held[i] && !k.isNew(l):
			stays[i] = true
		case k.unused[l.call] || draw.IsSalted(l.call.Function) || k.verdicts[l.outer] == draw.Due:
		default:
			gains = true
		}
	}
	return gains && slices.ContainsFunc(k.held[f.id], func(i int) bool {
		d := k.earlier[i]
		// A chart may have looked the value up.
		isThere := f.isRead && len(d.Value) >= spelling.Distinctive && strings.Contains(f.textIn(k.final), d.Value)
		return !stays[i] && !isThere && d.Function != "" && !draw.IsSalted(d.Function)
	})
}

// isContradicted reports whether a field whose draws are not at hand has held other values than those that it gets
// from other fields.
func (k *keeper) isContradicted(f *field) bool {
	isRepeated := func(l *landing) bool { return k.verdicts[l.call] == draw.Fits && !l.isSummary }
	return len(f.landings) > 0 && !slices.ContainsFunc(f.landings, func(l *landing) bool { return !isRepeated(l) }) &&
		!f.isTimed && !f.isRead && !f.isSignal() && k.newDrawsOf(f) == nil && k.isAtStake(f) && k.fits(f)
}
