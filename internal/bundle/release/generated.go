package release

import (
	"context"
	"fmt"
	"slices"
	"time"

	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// CheckGenerated guards the values that a chart has generated in a live object, which may be nil. A create
// has no draws to replay, and so must not touch them.
func CheckGenerated(ctx context.Context, set *change.Set, o *change.Object, live tree.Object, occasion policy.Occasion) error {
	marks := o.Item.Marks
	changed := slices.DeleteFunc(slices.Clone(tree.Paths(marks.Generated)), func(path tree.Path) bool {
		// An annotation holds a checksum, or asks for a restart.
		return !chart.Changes(o.Manifest(), live, path) || tree.Paths(marks.Timed).Contain(path) ||
			slices.Contains(path, tree.Step(tree.Key("annotations")))
	})
	switch {
	case len(changed) == 0:
	case set.Prior == nil && len(set.Contents.Render.Draws) > 0 && !o.Settings.AllowsLoss:
		return fmt.Errorf("the chart would generate new values for %s, since no state has those that the object holds. "+
			"Give them in the chart's values, restore the state, or import the release if Helm has it. "+
			"To have them replaced, set allow_data_loss = true", changed)
	case kinds.For(o.Ref.GroupKind()).Sensitive != nil && occasion != policy.SecondPlan:
		report.Warn(ctx, report.Warning{
			Summary: "A generated value of " + o.Ref.String() + " changes",
			Detail: fmt.Sprintf("The apply writes another value to %s. What still uses the old one, such as a database, may refuse it. "+
				"To keep a value, give it in the chart's values.", changed),
		})
	}
	return nil
}

// WarnOfExpiry names the generated certificates that run out soon.
func WarnOfExpiry(ctx context.Context, set *change.Set) {
	if render := set.Contents.Render; render != nil {
		for _, warning := range render.Expiring(time.Now()) {
			report.Warn(ctx, warning)
		}
	}
}
