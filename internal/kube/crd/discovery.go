package crd

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"time"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/report"
)

// spreadTime lets a change reach the other API servers, and lets the writes end that began before it.
const spreadTime = 2 * time.Second

// awaitStorage returns once the server stores what is written in the planned storage version.
func (m migrator) awaitStorage(ctx context.Context) error {
	storage := m.change.planned.storage()
	want := cluster.Listing{Served: true, StorageVersionHash: storageVersionHash(storage)}
	if err := m.await(ctx, fmt.Sprintf("store %s in %s", storage.of.name(), storage.name), want, m.through); err != nil {
		return err
	}
	if err := m.awaitBridge(ctx); err != nil {
		return err
	}
	return spread(ctx)
}

// awaitDrop returns once the server has let go of the dropped versions.
func (m migrator) awaitDrop(ctx context.Context) error {
	dropped := m.change.liveVersions(m.change.drops)
	event := fmt.Sprintf("drop %s of %s", names(dropped), m.change.live.name())
	if err := m.await(ctx, event, cluster.Listing{}, dropped...); err != nil {
		return err
	}
	return spread(ctx)
}

// await returns once discovery says the same about all of the versions.
func (m migrator) await(ctx context.Context, event string, want cluster.Listing, versions ...*version) error {
	report.Progress(ctx, "Waiting for the server to "+event)
	return poll(ctx, event, func() (bool, error) {
		for ; len(versions) > 0; versions = versions[1:] {
			if listing, err := m.migration.Client.Listing(ctx, versions[0].kind()); err != nil || listing != want {
				return false, err
			}
			m.migration.Client.Forget(versions[0].kind().GroupVersionKind)
		}
		return true, nil
	})
}

func spread(ctx context.Context) error {
	if !cluster.Sleep(ctx, spreadTime) {
		return fmt.Errorf("stopped while waiting for the CRD's change to spread: %w", ctx.Err())
	}
	return nil
}

// storageVersionHash is what discovery shows for a storage version. The server's
// own function for it lies in a package that would bring in most of an API server.
func storageVersionHash(storage *version) string {
	if !storage.served {
		return ""
	}
	sum := sha256.Sum256([]byte(storage.apiVersion() + "/" + storage.of.kind.Kind))
	return base64.StdEncoding.EncodeToString(sum[:8])
}
