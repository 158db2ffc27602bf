package crd

import (
	"context"
	"fmt"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// A Migration applies a CRD for which [Bridge] reports true, in five steps:
//
//  1. It writes the bridge.
//  2. It waits until the server stores objects in the planned version.
//  3. It rewrites the objects, and moves their managedFields off the dropped versions.
//  4. It trims status.storedVersions, and writes the CRD as planned.
//  5. It has the server decode every object under that CRD, and puts the versions back if that fails.
//
// The cluster holds all of its state. After an interruption or an error, a new
// migration from the CRD that is then live finishes the work.
//
// If nothing is stored in the dropped versions, only objects with entries in
// them are rewritten, and a user who may not do that gets a warning.
type Migration struct {
	Client *cluster.Client
	// Live is the whole CRD as the server returned it before the first step.
	Live, Planned tree.Object
	// Write applies a CRD, and returns the server's answer.
	Write func(ctx context.Context, body tree.Object) (tree.Object, error)
}

// TargetIsNew reports whether the live CRD lacks the planned storage version.
// A conversion webhook may then have to be upgraded between [Migration.Begin]
// and [Migration.Finish].
func (m Migration) TargetIsNew() bool {
	c, err := newChange(m.Live, m.Planned)
	return err == nil && c.targetIsNew()
}

// Begin takes the first step, unless the user may not list objects that have to be rewritten.
func (m Migration) Begin(ctx context.Context) (tree.Object, error) {
	c, err := newChange(m.Live, m.Planned)
	if err != nil {
		return nil, err
	}
	if c.rewritesAll() && c.planned.nearestToStorage() == nil {
		return nil, fmt.Errorf("%s would serve no version in which its objects can be rewritten. Serve %s", c.live.name(), c.planned.storage().name)
	}
	if source := c.live.nearestToStorage(); source != nil && c.rewritesAll() {
		// The bridge may cure any other failure.
		if _, err := m.Client.List(withoutWarnings(ctx), source.kind(), cluster.Query{Limit: 1}); cluster.Reason(err) == cluster.Forbidden {
			return nil, c.needsRights(err)
		}
	}
	report.Progress(ctx, fmt.Sprintf("Writing %s with %s still in it", c.live.name(), names(c.liveVersions(c.drops))))
	return m.Write(ctx, c.bridge())
}

// Finish takes the other steps, and can be called again after an error. It returns the answer
// to its last write of the CRD, also with an error, or nil if there was none.
func (m Migration) Finish(ctx context.Context) (tree.Object, error) {
	c, err := newChange(m.Live, m.Planned)
	if err != nil {
		return nil, err
	}
	if c.planned.nearestToStorage() == nil {
		// No object can be reached, and none has to be.
		return m.Write(ctx, m.Planned)
	}
	ref := kinds.RefOf(m.Live)
	crd := cluster.Object{Ref: ref, Client: m.Client, Kind: cluster.Kind{GroupVersionKind: ref.GroupVersionKind(), Resource: "customresourcedefinitions"}}
	return migrator{migration: m, change: c, crd: crd, through: c.planned.nearestToStorage()}.finish(ctx)
}
