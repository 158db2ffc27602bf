package lifecycle

import (
	"context"
	"errors"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/drift"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// An exchange is a write to an object that exists, or its dry run.
type exchange struct {
	// live is the object before, sent the fitted body, and answer the object after.
	live, sent, answer tree.Object
	// leftovers are the undeclared fields that the write had to remove, or nil.
	leftovers *fieldpath.Set
	// replayed is the answer of [change.replay], or nil.
	replayed tree.Object
	// reenacted stands in for a lost answer, and lacks what others have changed since. It may be nil.
	reenacted tree.Object
}

// An attempt is one try at an exchange.
type attempt struct {
	*change
	dryRun bool
	// leftovers are fields to remove because they stand in the change's way.
	leftovers *fieldpath.Set
	// keepInherited leaves in place what another provider sent and the manifest drops.
	keepInherited bool
	// pinned makes a forced write fail if the object has changed since it was read.
	pinned bool
}

const (
	// pinnedTries lets a write get through to an object that never holds still.
	pinnedTries = 6
	mostTries   = 12
)

var (
	errVanished  = errors.New("it was deleted after Terraform last read it, so nothing was written. Plan again, to create it anew")
	errRecreated = errors.New("it was deleted and created again by someone else after Terraform last read it, so nothing was written. " +
		"Plan again, to see how the new object differs")
)

// overwrite writes to an object that exists, or tries that out. If the server
// finds the result invalid, it looks for a way that the server takes.
func (c *change) overwrite(ctx context.Context, live tree.Object, dryRun bool) (exchange, error) {
	x, refusal := attempt{change: c, dryRun: dryRun, leftovers: c.reflections(live)}.update(ctx, live)
	if !c.mayBeImmutable(refusal) {
		return x, refusal
	}
	way, err := c.examine(ctx, x.live, refusal)
	if err != nil {
		return x, err
	}
	way.dryRun = dryRun
	return way.update(ctx, x.live)
}

// update writes to the object that live is a version of, and starts over when it loses a race.
func (a attempt) update(ctx context.Context, live tree.Object) (exchange, error) {
	uid, pacer := kinds.UID(live), cluster.NewPacer()
	for try := 1; ; try++ {
		a.pinned = try <= pinnedTries
		x, failure := a.write(ctx, live)
		if !lostRace(failure, try) || try == mostTries || try > 1 && !pacer.Pause(ctx) {
			return x, failure
		}
		var err error
		if live, err = a.reread(ctx, uid); err != nil {
			return exchange{}, err
		}
		if !a.dryRun && a.tookEffect(ctx, failure, x.sent, live) {
			x.answer = live
			return x, nil
		}
	}
}

// lostRace gives a conflict one more look: the field may have changed hands
// only after it was read, and would then be left out.
func lostRace(err error, try int) bool {
	_, standing := errors.AsType[*conflictError](err)
	wrongUID := slices.ContainsFunc(cluster.Causes(err), func(cause cluster.Cause) bool { return cause.Field == "metadata.uid" })
	return cluster.Reason(err) == cluster.ObjectConflict || wrongUID || standing && try == 1
}

// reread returns the object, if it still is the one with the given uid.
func (c *change) reread(ctx context.Context, uid string) (tree.Object, error) {
	live, err := c.Get(ctx)
	switch {
	case err != nil:
		return nil, err
	case live == nil:
		return nil, errVanished
	case c.config.Ownership == Patch && c.history().lastUID.Load() == kinds.UID(live):
		// The object's own resource has replaced it in this apply.
	case uid != "" && kinds.UID(live) != uid:
		return nil, errRecreated
	}
	return live, nil
}

func (a attempt) write(ctx context.Context, live tree.Object) (x exchange, err error) {
	x = exchange{live: live, leftovers: a.leftovers}
	a.conceal(ctx, a.config.Settings, live)
	report.Conceal(ctx, morph.Resolve(a.writeOnly.outline, a.kind.Schema, live))
	transfer := a.transfer(ctx, live)
	ledger, err := ownership.LedgerOf(live).After(transfer, a.roles())
	if err != nil {
		return x, err
	}
	x.sent = a.body(live, ledger)
	switch {
	case transfer.IsEmpty():
		x.answer, err = a.sendYielding(ctx, x.sent, live)
	case a.dryRun:
		x.answer, err = a.tryAfter(ctx, transfer, x, ledger)
	default:
		x.answer, err = a.sendAfter(ctx, x, ledger)
	}
	if !a.dryRun && cluster.Uncertain(err) {
		a.history().inDoubt.Store(true)
	}
	return x, err
}

// sendYielding applies a body, by force if all those that it conflicts with yield.
func (a attempt) sendYielding(ctx context.Context, body, live tree.Object) (tree.Object, error) {
	answer, err := a.send(ctx, body, live, false)
	if cluster.Reason(err) != cluster.FieldConflict {
		return answer, err
	}
	if conflict := a.standingConflicts(err, body, live); conflict != nil {
		return nil, conflict
	}
	return a.send(ctx, body, live, true)
}

func (a attempt) send(ctx context.Context, body, live tree.Object, force bool) (tree.Object, error) {
	body = a.patchOf(body)
	// With the uid, an apply can neither create the object nor hit a namesake.
	kinds.UIDPath.Set(body, kinds.UID(live))
	if force && a.pinned {
		// Force must take only the fields that were just judged.
		resourceVersion.Set(body, resourceVersion.Get(live))
	}
	return a.Apply(ctx, body, cluster.WriteOptions{Manager: a.config.Manager, Force: force, DryRun: a.dryRun})
}

// patchOf returns a body as an apply patch. One that only names its object
// would leave no entry in managedFields, and the server records nobody's later
// edits of such an object. An empty map, which is not stored, gives us an entry.
func (c *change) patchOf(body tree.Object) tree.Object {
	patch := c.kind.Sendable(body)
	if len(drift.Changes(c.Ref.Stub(), patch, c.kind.Schema)) == 0 {
		kinds.Annotations.Set(patch, tree.Object{})
	}
	return patch
}

var resourceVersion = tree.At("metadata", "resourceVersion")
