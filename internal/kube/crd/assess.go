package crd

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

var errNoneServed = errors.New("the CRD serves no version")

// An Upgrade is a change of a CRD that exists.
type Upgrade struct {
	// Live is the whole CRD as the server returned it, and Planned is what will be applied.
	Live, Planned tree.Object
	// Deleted picks the objects that the same run deletes, which nothing can harm. It may be nil.
	Deleted func(kinds.Identity) bool
	// Rewritten returns the manifest that the same run applies to an object as Manager, or nil. It may be nil.
	Rewritten func(kinds.Identity) tree.Object
	Manager   string
}

func (u Upgrade) deletes(object tree.Object) bool {
	return u.Deleted != nil && u.Deleted(kinds.RefOf(object).Identity())
}

// applyTo returns nil for an object that the run does not rewrite.
func (u Upgrade) applyTo(object tree.Object) *Apply {
	if u.Rewritten == nil {
		return nil
	}
	if manifest := u.Rewritten(kinds.RefOf(object).Identity()); manifest != nil {
		return &Apply{Manifest: manifest, Manager: u.Manager}
	}
	return nil
}

// Assess tries an upgrade on the live objects as the run will leave them, one page at a time.
// It makes no request if the upgrade cannot matter to them.
//
// Objects that the server will not list, or a schema that is not known yet, are
// no error: the impact then says what was not checked. An outage is an error.
// The impact is empty if the upgrade needs a new CRD, or is [ErrIncomplete].
func Assess(ctx context.Context, client *cluster.Client, upgrade Upgrade) (Impact, error) {
	c, incomplete := newChange(upgrade.Live, upgrade.Planned)
	if incomplete != nil || c.replaces() || kinds.Condition(upgrade.Live, "Established")["status"] != "True" {
		return Impact{}, nil //nolint:nilerr // There is nothing to try yet.
	}
	a := &assessment{change: c, upgrade: upgrade, trials: c.trials(), lastWritten: map[*version]*tally{}}
	for _, v := range c.liveVersions(c.stopsServing) {
		a.lastWritten[v] = &tally{}
	}
	err := a.run(withoutWarnings(ctx), client)
	switch cluster.Reason(err) {
	case cluster.Transient, cluster.Interrupted, cluster.Unreachable, cluster.Unauthorized:
		return Impact{}, fmt.Errorf("trying the change on the %s objects: %w", c.live.kind.Kind, err)
	}
	return a.impact(err), nil
}

// withoutWarnings keeps out what the server says about others' objects and the
// versions in which we read them. It is not about the user's manifest, and can quote values.
func withoutWarnings(ctx context.Context) context.Context {
	quiet, _ := report.Start(ctx, func(line string) { report.Progress(ctx, line) })
	return quiet
}

// An assessment gathers what the live objects say about a change.
type assessment struct {
	change  change
	upgrade Upgrade
	trials  []*trial
	// release is set if there are trials.
	release release

	total int
	// lastWritten has an entry for each version that will no longer be served.
	lastWritten map[*version]*tally
}

// run lists the objects once for each trial. The first list also counts them.
func (a *assessment) run(ctx context.Context, client *cluster.Client) error {
	trials := a.trials
	if len(trials) > 0 {
		a.release = releaseOf(ctx, client)
	}
	if len(trials) == 0 && (len(a.lastWritten) > 0 || a.change.rewritesAll() || len(a.byWebhook()) > 0) {
		trials = []*trial{{source: a.change.live.storage()}}
	}
	for i, t := range trials {
		in := t.readIn()
		if in == nil {
			return errNoneServed
		}
		report.Progress(ctx, fmt.Sprintf("Trying the change on the objects of %s in %s", in.of.name(), in.name))
		err := client.Each(ctx, in.kind(), cluster.Query{}, func(object tree.Object) error {
			if i == 0 {
				a.count(object)
			}
			if a.upgrade.deletes(object) {
				return nil
			}
			return t.try(ctx, subject{live: object, apply: a.upgrade.applyTo(object), release: a.release})
		})
		if err != nil {
			return err
		}
	}
	// A rule that was interrupted has given no verdict.
	return ctx.Err()
}

// byWebhook returns the versions whose objects a webhook will bring into the storage version.
func (a *assessment) byWebhook() []*version {
	return a.change.liveVersions(func(v *version) bool { return a.change.moves(v) && a.change.convertsByWebhook(v) })
}

func (a *assessment) count(object tree.Object) {
	a.total++
	if len(a.lastWritten) == 0 || a.upgrade.deletes(object) {
		return
	}
	ledger := ownership.LedgerOf(object)
	if apply := a.upgrade.applyTo(object); apply != nil {
		// That apply has to use a version that stays.
		ledger = ledger.Without(func(entry ownership.Entry) bool { return entry.Manager() == apply.Manager })
	}
	for v, written := range a.lastWritten {
		written.addIfAny(object, lastWritersIn(v, ledger))
	}
}

// lastWritersIn returns the managers whose latest write was in a version. One
// that has moved on can still have an entry there, for the fields that it has not changed since.
func lastWritersIn(v *version, ledger ownership.Ledger) []string {
	timeOf := func(entry ownership.Entry) string { return tree.Text(tree.Object(entry), "time") }
	var managers []string
	for _, entry := range ledger {
		movedOn := func(other ownership.Entry) bool {
			return other.Manager() == entry.Manager() && other["apiVersion"] != entry["apiVersion"] && timeOf(other) > timeOf(entry)
		}
		if entry["apiVersion"] == v.apiVersion() && !slices.ContainsFunc(ledger, movedOn) {
			managers = append(managers, entry.Manager())
		}
	}
	return managers
}
