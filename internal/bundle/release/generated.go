package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"terraform-provider-kubernetes/internal/bundle/batch"
	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/bundle/contents"
	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// checkLosses asks for consent before a render replaces a generated value. The second plan asks if the first cannot tell.
func (m Manager) checkLosses(ctx context.Context, config *state.Resource, render *chart.Render) error {
	paths := map[kinds.Ref][]string{}
	for _, loss := range render.Losses {
		paths[loss.Ref] = append(paths[loss.Ref], loss.Path)
	}
	var faults []error
	for _, ref := range slices.SortedFunc(maps.Keys(paths), func(a, b kinds.Ref) int { return strings.Compare(a.String(), b.String()) }) {
		switch arguments, lost := config.ArgumentsOf(ref), strings.Join(paths[ref], ", "); {
		case contents.IsSet(arguments.Skip):
		case config.Unknown.Settings || *cmp.Or(arguments.AllowsLoss, &m.Steps.AllowsLoss):
			report.Warn(ctx, report.Warning{
				Summary: "A generated value of " + ref.String() + " changes",
				Detail: fmt.Sprintf("The apply writes another value to %s. What still uses the old one, such as a database, may refuse it. "+
					"To keep a value, give it in the chart's values.", lost),
			})
		default:
			faults = append(faults, &report.Fault{Subject: ref.String(), Message: lossOf(lost).Error()})
		}
	}
	return batch.Abridged(errors.Join(faults...))
}

func lossOf(paths string) error {
	return fmt.Errorf("the chart would generate new values for %s, in place of those that the object holds. "+
		"What still uses them, such as a database, may refuse the new ones. To keep them, give them in the chart's values. "+
		"To have them replaced, set allow_data_loss = true", paths)
}

// CheckGenerated guards the generated values of a live object, which may be nil, if a kustomization has renamed it.
// With no state, the render cannot find those.
func CheckGenerated(set *change.Set, o *change.Object, live tree.Object) error {
	if set.Config.Kustomization == nil || set.Prior != nil && !set.TakesOver() || o.Settings.AllowsLoss {
		return nil
	}
	marks := o.Item.Marks
	changed := slices.DeleteFunc(slices.Clone(tree.Paths(marks.Generated)), func(path tree.Path) bool {
		// An annotation holds a checksum, or asks for a restart.
		return !chart.Changes(o.Manifest(), live, path) || tree.Paths(marks.Timed).Contain(path) ||
			slices.Contains(path, tree.Step(tree.Key("annotations")))
	})
	if len(changed) == 0 || len(set.Contents.Render.Draws) == 0 {
		return nil
	}
	return lossOf(changed.String())
}

// WarnOfExpiry names the generated certificates that run out soon.
func WarnOfExpiry(ctx context.Context, set *change.Set) {
	if render := set.Contents.Render; render != nil {
		for _, warning := range render.Expiring(time.Now()) {
			report.Warn(ctx, warning)
		}
	}
}
