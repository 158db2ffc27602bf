package crd

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

const (
	// readPatience is short because an object that cannot be read looks like an
	// outage, and its kind is out of order until the versions are back.
	readPatience = 8 * time.Second
	// restoreTime bounds putting the versions back, which goes on after Ctrl-C.
	restoreTime = 30 * time.Second
)

// A migrator takes the steps that follow the bridge.
type migrator struct {
	migration Migration
	change    change
	crd       cluster.Object
	// through is the version in which objects are read and written.
	through *version
}

func (m migrator) finish(ctx context.Context) (tree.Object, error) {
	dropped := names(m.change.liveVersions(m.change.drops))
	var written tree.Object
	err := m.vacate(ctx)
	if cluster.Reason(err) == cluster.WebhookDown && m.change.keepsLiveWebhook() && m.change.planned.hasWebhook() {
		// The planned CRD may be the very change that mends the webhook.
		m.change.liveWebhookDown = true
		if written, err = m.migration.Write(ctx, m.change.bridge()); err == nil {
			err = m.vacate(ctx)
		}
	}
	if err != nil {
		return written, &report.Noted{Err: err, Note: fmt.Sprintf("The CRD still has %s, and the next apply continues the migration.", dropped)}
	}
	report.Progress(ctx, fmt.Sprintf("Writing %s without %s", m.change.live.name(), dropped))
	if written, err = m.migration.Write(ctx, m.migration.Planned); err != nil {
		return nil, err
	}
	if err := m.awaitDrop(ctx); err != nil {
		return written, err
	}
	err = m.verify(ctx)
	switch reason := cluster.Reason(err); {
	case err == nil || reason == cluster.Forbidden:
		// Only a migration with nothing to rewrite gets this far without the right, and it has warned.
		return written, nil
	case reason == cluster.Interrupted:
		return written, err
	}
	return m.restore(ctx, fmt.Errorf("the objects of %s could not be read without %s: %w", m.change.live.name(), dropped, err))
}

// vacate leaves nothing in the dropped versions.
func (m migrator) vacate(ctx context.Context) error {
	if err := m.awaitStorage(ctx); err != nil {
		return err
	}
	if !m.change.rewritesAll() {
		return m.moveEntries(ctx)
	}
	err := m.sweep(true).run(ctx)
	if err == nil {
		err = m.setStoredVersions(ctx, nil)
	}
	if cluster.Reason(err) == cluster.Forbidden {
		return m.change.needsRights(err)
	}
	return err
}

// moveEntries is all that a version needs in which nothing is stored.
func (m migrator) moveEntries(ctx context.Context) error {
	err := m.sweep(false).run(ctx)
	if cluster.Reason(err) != cluster.Forbidden {
		return err
	}
	m.warnOfEntries(ctx, err)
	return nil
}

func (m migrator) warnOfEntries(ctx context.Context, cause error) {
	report.Warn(ctx, report.Warning{
		Summary: "Objects may still name a dropped version",
		Detail: fmt.Sprintf("Objects of %s that were written in %s may keep that version in their metadata.managedFields. "+
			"A server-side apply of such an object fails until those entries are changed or removed, which could not be done here: %s",
			m.change.live.name(), names(m.change.liveVersions(m.change.drops)), report.Sentence(cause.Error())),
	})
}

func (m migrator) sweep(all bool) *sweep {
	s := &sweep{client: m.migration.Client, through: m.through, all: all}
	for _, v := range m.change.liveVersions(m.change.drops) {
		s.stale = append(s.stale, v.apiVersion())
	}
	return s
}

// verify reads every object under the final CRD. A client may have written in a dropped
// version up to the last moment, so it moves entries once more if it meets any.
func (m migrator) verify(ctx context.Context) error {
	report.Progress(ctx, "Reading the objects of "+m.change.live.name()+" once more")
	s, stale := m.sweep(false), false
	err := m.readAfterBridge(cluster.WithPatience(ctx, readPatience), func(object tree.Object) {
		stale = stale || s.concerns(object)
	})
	if err == nil && stale {
		if failure := s.run(ctx); failure != nil {
			m.warnOfEntries(ctx, failure)
		}
	}
	return err
}

// restore puts the dropped versions back, and marks them as stored, so that the next migration rewrites every object.
func (m migrator) restore(ctx context.Context, failure error) (tree.Object, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), restoreTime)
	defer cancel()
	dropped := m.change.liveVersions(m.change.drops)
	report.Progress(ctx, fmt.Sprintf("Putting %s back into %s", names(dropped), m.change.live.name()))
	written, err := m.migration.Write(ctx, m.change.bridge())
	if err == nil {
		err = m.setStoredVersions(ctx, m.suspects())
	}
	if err != nil {
		return written, fmt.Errorf("%w. Putting %s back failed too, so add it to the CRD again by hand: %w", failure, names(dropped), err)
	}
	return written, &report.Noted{Err: failure, Note: fmt.Sprintf("The CRD has %s again. Apply again to repeat the migration.", names(dropped))}
}

// suspects returns the versions in which an object that cannot be read may be stored.
func (m migrator) suspects() []*version {
	return m.change.liveVersions(func(v *version) bool { return m.change.drops(v) || m.change.live.hasStored(v) })
}

// setStoredVersions records that objects are stored in the planned version, and perhaps in others.
func (m migrator) setStoredVersions(ctx context.Context, others []*version) error {
	stored := []string{m.change.planned.storage().name}
	for _, v := range others {
		if !slices.Contains(stored, v.name) {
			stored = append(stored, v.name)
		}
	}
	live, err := m.crd.Get(ctx)
	if err != nil {
		return err
	}
	written, err := onLatest(ctx, m.crd, live, func(live tree.Object) (tree.Object, error) {
		if now, err := Define(live); err != nil || now.storage().name != m.change.planned.storage().name {
			return nil, errors.New("somebody else changed the CRD's storage version during the migration")
		}
		return m.crd.PatchStatus(ctx, live, tree.Object{"storedVersions": stored}, rewriter)
	})
	if err == nil && written == nil {
		return errors.New("the CRD was deleted during the migration")
	}
	return err
}
