package step

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/report"
)

// clusterID returns the id of the cluster at hand, or "" if that may not be read.
func (e *Engine) clusterID(ctx context.Context) (id string, isPinned bool, err error) {
	client, err := e.Cluster()
	if err != nil {
		return "", false, err
	}
	id, err = client.ID(ctx)
	return id, client.IsPinned(), err
}

// otherCluster says in a sentence that an object in state belongs to another cluster than the one at
// hand, or returns "". State follows to the cluster that the provider is pinned to.
func (e *Engine) otherCluster(ctx context.Context, h *Held) (string, error) {
	if h.Cluster == "" {
		return "", nil
	}
	id, isPinned, err := e.clusterID(ctx)
	if id == "" || id == h.Cluster || isPinned {
		return "", err
	}
	return fmt.Sprintf("State is from the cluster with the id %s, and the provider is connected to the one with the id %s. "+
		"Check its connection settings. If state is to follow to this cluster, as after a restore from a backup, set cluster_id = %[2]q on the provider.",
		h.Cluster, id), nil
}

func (e *Engine) warnOfOtherCluster(ctx context.Context, difference string) {
	e.warnedOfCluster.Do(func() {
		report.Warn(ctx, report.Warning{
			Summary: "This is another cluster than the one in state",
			Detail:  difference + "\n\nThis plan creates the objects that the cluster lacks, and writes to those that are adopted or patched.",
		})
	})
}

// CheckCluster fails for an object in state that belongs to another cluster, unless its resource may go on
// in any. A refresh would have said so, but a saved plan is applied without one.
func (e *Engine) CheckCluster(ctx context.Context, o Object) error {
	if o.Held == nil || o.Held.Absent || o.Held.Settings.Policy.Ownership != intent.Create {
		return nil
	}
	if difference, _ := e.otherCluster(ctx, o.Held); difference != "" {
		return errors.New("nothing is run in this cluster. " + difference)
	}
	return nil
}

// IsElsewhere reports whether a record is of another cluster than the one at hand.
func (e *Engine) IsElsewhere(ctx context.Context, r Record) bool {
	difference, _ := e.otherCluster(ctx, &Held{Record: r})
	return difference != ""
}
