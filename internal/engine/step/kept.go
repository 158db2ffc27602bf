package step

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// keptManager writes [kinds.KeptPath]. Under a resource's own manager it would be drift, since no manifest declares it.
const keptManager = "terraform-kept"

// KeptIn returns the import IDs that [Engine.MarkKept] has written to a container.
func KeptIn(live tree.Object) []string {
	text, _ := kinds.KeptPath.Get(live).(string)
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}

// MarkKept adds to the kept objects of a container, if that is the resource's own. A failure is only a warning.
func (e *Engine) MarkKept(ctx context.Context, container kinds.Ref, owns func(live tree.Object) bool, ids []string) {
	defer e.Run.Lock(container)()
	t, live, err := e.Cluster.Find(report.Muted(ctx), container)
	if live != nil && owns(live) {
		patch := tree.Object{}
		kinds.UIDPath.Set(patch, kinds.UID(live))
		kinds.KeptPath.Set(patch, strings.Join(slices.Compact(slices.Sorted(slices.Values(append(KeptIn(live), ids...)))), "\n"))
		_, err = t.Object.Merge(report.Muted(ctx), patch, keptManager)
	}
	if err != nil {
		report.Warn(ctx, report.Warning{
			Summary: "Cannot note on " + container.String() + " that it holds kept objects",
			Detail: fmt.Sprintf("%s If the bundle is replaced or loses its state, it may delete them along with this one. "+
				`An override with deletion_policy = "keep" for this one prevents that.`, report.Capitalised(report.Sentence(err.Error()))),
		})
	}
}
