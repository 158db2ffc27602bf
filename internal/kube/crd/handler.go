package crd

import (
	"context"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/tree"
)

// The server builds a handler from a CRD, with its own codecs and watch cache, and discards it when a
// queue of its own gets to the CRD's next change. On a busy server that is many seconds after discovery
// shows the change, and after a dropped version answers 404. So the bridge has a printer column, the
// mark, by which each page of a list tells whether the bridge's handler has read it.
const (
	markName = "Migrating"
	markText = "Terraform is moving the objects off the versions that this CRD drops."
)

// mark adds the column to a version of the bridge. Only "kubectl get -o wide" shows it.
func mark(source tree.Object) {
	columns, _ := source["additionalPrinterColumns"].([]any)
	if len(columns) == 0 {
		// The server supplies this one only while there is no other.
		columns = []any{tree.Object{"name": "Age", "type": "date", "jsonPath": ".metadata.creationTimestamp"}}
	}
	source["additionalPrinterColumns"] = append(columns,
		tree.Object{"name": markName, "description": markText, "type": "string", "priority": int64(1), "jsonPath": ".apiVersion"})
}

func isMarked(table *cluster.Table) bool {
	return slices.ContainsFunc(table.Columns, func(column metav1.TableColumnDefinition) bool {
		return column.Name == markName && column.Description == markText
	})
}

// awaitBridge returns once the bridge's handler answers. From then on, an answer without the mark is from a later one.
func (m migrator) awaitBridge(ctx context.Context) error {
	started := time.Now()
	return poll(ctx, "act on the changed CRD "+m.change.live.name(), func() (bool, error) {
		for table, err := range m.migration.Client.Tables(withoutWarnings(ctx), m.through.kind()) {
			switch reason := cluster.Reason(err); {
			case reason == cluster.NoKind:
				// The old handler lacks the version.
				return false, nil
			case reason == cluster.WebhookDown && m.change.liveWebhookDown && time.Since(started) < readPatience:
				// An error has no columns, and may be the old handler's, whose webhook the bridge has just replaced.
				return false, nil
			case reason == cluster.Forbidden:
				// Then no object is read at all, and the next step says what that means.
				return true, nil
			}
			return err == nil && isMarked(table), err
		}
		return false, nil
	})
}

// readAfterBridge has the handler that follows the bridge's decode every object, and visits their metadata.
// It starts over if the bridge's still answers, since that one can decode the dropped versions too.
func (m migrator) readAfterBridge(ctx context.Context, visit func(tree.Object)) error {
	return poll(ctx, "act on the final CRD "+m.change.live.name(), func() (bool, error) {
		for table, err := range m.migration.Client.Tables(withoutWarnings(ctx), m.through.kind()) {
			if err != nil || isMarked(table) {
				return false, err
			}
			for _, row := range table.Rows {
				visit(row.Object)
			}
		}
		return true, nil
	})
}

// poll asks until the server has caught up with a change of a CRD, for a minute at most.
func poll(ctx context.Context, event string, hasHappened func() (bool, error)) error {
	// If the context ends in a pause, the next request says so.
	for started, pacer := time.Now(), cluster.NewPacer(); time.Since(started) < time.Minute; pacer.Pause(ctx) {
		if done, err := hasHappened(); done || err != nil {
			return err
		}
	}
	return fmt.Errorf("the server did not %s within a minute. Check the CRD's conditions, and whether somebody else writes it", event)
}
