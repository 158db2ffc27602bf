package crd

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"time"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/report"
)

const (
	// discoveryTime bounds the wait for discovery to show a change of a CRD.
	discoveryTime = time.Minute
	// handlerTime bounds the further wait for requests to be handled accordingly.
	handlerTime = 20 * time.Second
	// spreadTime lets a change reach the other API servers, and lets the writes end that began before it.
	spreadTime = 2 * time.Second
)

// awaitStorage returns once the server stores what is written in the planned storage version.
func (m migrator) awaitStorage(ctx context.Context) error {
	storage := m.change.planned.storage()
	want := cluster.Listing{Served: true, StorageVersionHash: storageVersionHash(storage)}
	if err := m.await(ctx, fmt.Sprintf("store %s in %s", storage.of.name(), storage.name), want, m.through); err != nil {
		return err
	}
	if old := m.change.live.find(func(v *version) bool { return v.served && m.change.dropsStored(v) }); old != nil {
		awaitWarning(ctx, m.migration.Client, old.kind(), m.change.deprecation())
	}
	return nil
}

// awaitWarning waits until requests for a kind get a warning that its CRD has
// just gained. That proves that they are handled by the new CRD, which on a busy
// server comes seconds after discovery shows it. It gives up in silence, because
// a proxy may drop warnings, and the next request meets any failure again.
func awaitWarning(ctx context.Context, client *cluster.Client, kind cluster.Kind, text string) {
	isAwaited := func(warning report.Warning) bool { return strings.HasSuffix(warning.Detail, text) }
	for started, pacer := time.Now(), cluster.NewPacer(); time.Since(started) < handlerTime; {
		listening, heard := report.Start(ctx, func(string) {})
		_, err := client.List(listening, kind, cluster.Query{Limit: 1})
		// The old CRD answers 404 for a version that it lacks.
		failed := err != nil && cluster.Reason(err) != cluster.NoKind
		if failed || slices.ContainsFunc(heard.Warnings(), isAwaited) || !pacer.Pause(ctx) {
			return
		}
	}
}

// awaitDrop returns once the server has let go of the dropped versions.
func (m migrator) awaitDrop(ctx context.Context) error {
	dropped := m.change.liveVersions(m.change.drops)
	return m.await(ctx, fmt.Sprintf("drop %s of %s", names(dropped), m.change.live.name()), cluster.Listing{}, dropped...)
}

func (m migrator) await(ctx context.Context, event string, want cluster.Listing, versions ...*version) error {
	report.Progress(ctx, "Waiting for the server to "+event)
	started, pacer := time.Now(), cluster.NewPacer()
	for len(versions) > 0 {
		listing, err := m.migration.Client.Listing(ctx, versions[0].kind())
		switch {
		case err != nil:
			return err
		case listing == want:
			m.migration.Client.Forget(versions[0].kind().GroupVersionKind)
			versions = versions[1:]
		case time.Since(started) > discoveryTime:
			return fmt.Errorf("the server did not %s within a minute. Check the CRD's conditions, and whether somebody else writes it", event)
		default:
			// If the context has ended, the next request says so.
			pacer.Pause(ctx)
		}
	}
	select {
	case <-ctx.Done():
		return fmt.Errorf("stopped while waiting for the server to %s: %w", event, ctx.Err())
	case <-time.After(spreadTime):
		return nil
	}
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
