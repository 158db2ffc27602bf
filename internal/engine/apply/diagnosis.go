package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// A diagnosis finds out why the server has called an update invalid. It goes by
// dry runs, and never by the text of a message.
type diagnosis struct {
	writer  *Writer
	live    tree.Object
	refusal error
}

// storedVersions is where the server objects to a CRD that drops a stored version. That must never
// count as an immutable change: a new CRD would be accepted, but only after all its objects were
// deleted.
var storedVersions = tree.At("status", "storedVersions")

const stillStored = "Objects may still be stored in that version. Plan again, so that they are migrated first."

// examine tells three reasons apart. The manifest may be invalid in itself. It
// may need a new object, which gives an [ImmutableError]. Or fields that nobody
// declared may block it: examine then returns an approach that passes.
func (d diagnosis) examine(ctx context.Context) (*intent.Approach, error) {
	c := d.writer.Change
	if slices.ContainsFunc(causePaths(d.refusal), storedVersions.Covers) {
		return nil, &report.Noted{Err: InServersWords(d.refusal), Note: stillStored}
	}
	_, createErr := d.writer.Target.Object.TryCreate(ctx, c.Kind.Rules.WithoutReserved(c.Kind.Sendable(c.Whole(d.live)), d.live))
	if cluster.Reason(createErr) == cluster.Invalid {
		return nil, createErr
	}
	if approach, err := d.keepingInherited(ctx); approach != nil || err != nil {
		return approach, err
	}
	alone, aloneErr := d.writer.tryAlone(ctx, d.live)
	if aloneErr == nil {
		if approach, err := d.removingBlockers(ctx, alone); approach != nil || err != nil {
			return approach, err
		}
	}
	return nil, d.verdict(ctx, createErr, aloneErr)
}

// verdict decides from two dry runs of the manifest: one as a create, and one as an overwrite of the
// existing object.
func (d diagnosis) verdict(ctx context.Context, createErr, aloneErr error) error {
	if cluster.Unprocessable(aloneErr) {
		// The quota is checked after all else, and deleting the object may free enough of it.
		createErr = d.writer.UnlessFreedBy(ctx, d.live, createErr)
		immutable := &ImmutableError{
			Fields: d.writer.Change.ChangedWithin(causePaths(d.refusal)),
			reason: "The server says: " + InServersWords(d.refusal).Error(),
		}
		switch reason := cluster.Reason(createErr); {
		case createErr == nil || reason == cluster.ObjectConflict:
			return immutable
		case reason == cluster.Refused:
			return errors.New(WithRemedy(immutable, "But the cluster would refuse the new object too, so nothing is deleted: "+report.Sentence(createErr.Error())).Error())
		}
	}
	for _, err := range []error{createErr, aloneErr} {
		if IsNoVerdict(err) {
			return err
		}
	}
	return d.refusal
}

// passes reports whether the server takes an approach or refuses it. An error
// means that it did neither, so that nothing may be concluded.
func (d diagnosis) passes(ctx context.Context, approach intent.Approach) (bool, error) {
	_, err := write{writer: d.writer, approach: approach, dryRun: true}.untilSettled(ctx, d.live)
	if err == nil || isRefusal(err) {
		return err == nil, nil
	}
	return false, err
}

// isRefusal reports whether the server has judged a write, and said no.
func isRefusal(err error) bool {
	_, conflicts := errors.AsType[*intent.ConflictError](err)
	reason := cluster.Reason(err)
	return conflicts || reason == cluster.Invalid || reason == cluster.Refused || reason == cluster.Forbidden
}

// keepingInherited tries the change with the fields that another provider sent
// and the manifest drops left in place. Most are that provider's own defaults,
// which are no reason to replace a Job. It returns nil if that does not help.
func (d diagnosis) keepingInherited(ctx context.Context) (*intent.Approach, error) {
	if !d.writer.Change.TakesOver() || !ownership.LedgerOf(d.live).Has(ownership.Inherited) {
		return nil, nil
	}
	approach := intent.Approach{KeepInherited: true}
	if passes, err := d.passes(ctx, approach); !passes {
		return nil, err
	}
	report.Warn(ctx, report.Warning{
		Summary: d.writer.Target.Ref.String() + " keeps fields from its previous provider",
		Detail: "The manifest leaves out fields that the previous provider sent and that cannot change in place, so they stay. " +
			"To have exactly the manifest, apply with -replace.",
	})
	return &approach, nil
}

// removingBlockers tries the change without the fewest undeclared fields that
// let it pass. It returns nil if removing them all does not help.
func (d diagnosis) removingBlockers(ctx context.Context, alone tree.Object) (*intent.Approach, error) {
	obstacles := intent.Obstacles{Change: d.writer.Change, Live: d.live}
	blocking := obstacles.Removable(alone)
	if blocking.Empty() {
		return nil, nil
	}
	if passes, err := d.passes(ctx, intent.Approach{Blocking: blocking}); !passes {
		return nil, err
	}
	for _, field := range ownership.Members(blocking) {
		fewer := blocking.Difference(fieldpath.NewSet(field))
		passes, err := d.passes(ctx, intent.Approach{Blocking: fewer})
		if err != nil {
			return nil, err
		}
		if passes {
			blocking = fewer
		}
	}
	blocking = blocking.Union(obstacles.MirroredCopies())
	if lost := obstacles.OthersLose(blocking); len(lost) > 0 {
		report.Warn(ctx, report.Warning{
			Summary: d.writer.Target.Ref.String() + " will lose undeclared fields",
			Detail:  fmt.Sprintf("Someone else has set %s, which the cluster does not accept together with the manifest. The apply removes that.", lost),
		})
	}
	return &intent.Approach{Blocking: blocking}, nil
}
