package apply

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// UnlessFreedBy returns the refusal of a create. It returns nil if the refusal came from a quota, and
// deleting old may free enough of that quota.
func (w *Writer) UnlessFreedBy(ctx context.Context, old tree.Object, refusal error) error {
	excess, isQuota := cluster.QuotaExcess(refusal)
	if !isQuota || kinds.RefOf(old).Namespace != w.Target.Ref.Namespace || kinds.RefOf(old).GroupKind() != w.Target.Ref.GroupKind() {
		return refusal
	}
	// If the quota refuses a dry run of a copy of the old object, its message says how much that object
	// uses.
	twin := w.Target.Kind.Rules.WithoutReserved(tree.WithoutNulls(w.Target.Kind.Content(old, false)), old)
	w.Target.Kind.DropUnwritable(twin)
	_, err := w.Target.Object.TryCreate(report.Muted(ctx), twin)
	asOld, _ := cluster.QuotaExcess(err)
	for name, demand := range excess {
		used, isKnown := asOld[name].Requested, !asOld[name].Requested.Equal(resource.Quantity{})
		if !isKnown {
			used, isKnown = requestOf(old, name)
		}
		if !isKnown && cluster.Reason(err) == cluster.ObjectConflict {
			// The copy would fit, so the old object uses no more than is left.
			used, isKnown = demand.Left, true
		}
		if used.Add(demand.Left); isKnown && used.Cmp(demand.Requested) < 0 {
			return refusal
		}
	}
	return nil
}

// requestOf returns what a claim uses of a quota on storage.
func requestOf(object tree.Object, name string) (resource.Quantity, bool) {
	size, err := resource.ParseQuantity(tree.Text(object, "spec", "resources", "requests", "storage"))
	return size, err == nil && strings.HasSuffix(name, "requests.storage")
}
