package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"terraform-provider-kubernetes/internal/engine/run"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/morph"
)

const (
	defaultTimeout = 10 * time.Minute
	// outagePatience is how long an apply sits out an outage unless a timeout is set.
	outagePatience = 2 * time.Minute
)

// WithTimeout bounds one operation of an apply by its configured timeout, which is zero if none is set.
func WithTimeout(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	return cluster.WithTimeout(cluster.WithPatience(ctx, cmp.Or(timeout, outagePatience)), cmp.Or(timeout, defaultTimeout))
}

// A Prerequisite is something that a write lacks, and that the same apply may yet provide.
type Prerequisite struct {
	name string
	// patience is how long it is waited for, unless a timeout is set.
	patience time.Duration
	// fixed means that a longer timeout does not lengthen the wait.
	fixed bool
}

const (
	// briefly is for what another resource of the same apply provides within moments.
	briefly = 20 * time.Second
	// StartUp is for what needs a pod to start or to stop.
	StartUp = 2 * time.Minute
)

var (
	needsWebhook    = Prerequisite{name: "webhook", patience: StartUp}
	needsNamespace  = Prerequisite{name: "namespace or account", patience: briefly}
	needsDefinition = Prerequisite{name: "kind or field", patience: briefly}
	needsCatchUp    = Prerequisite{name: "new schema", patience: run.CatchUp, fixed: true}
	needsPatched    = Prerequisite{name: "object to patch", patience: briefly}
	needsReferent   = Prerequisite{name: "object referred to", patience: briefly, fixed: true}
	needsDeletion   = Prerequisite{name: "end of a deletion", patience: StartUp}

	// NeedsDestroy is for what another resource of the same apply may be about to delete.
	NeedsDestroy = Prerequisite{name: "destroy of another resource", patience: 5 * time.Second, fixed: true}
	// NeedsQuiet is for a step that has lost a race with another writer.
	NeedsQuiet = Prerequisite{name: "pause of other writers", patience: briefly, fixed: true}
)

type missingError struct {
	error
	prerequisite Prerequisite
}

func (e missingError) Is(target error) bool { return errors.Is(e.error, target) }

// Missing marks an error as caused by the missing prerequisite, so that [Applier.Patiently] tries
// again.
func (p Prerequisite) Missing(err error) error { return missingError{error: err, prerequisite: p} }

// MayPassLater reports whether an error is caused by the lack of something that the same apply may yet
// provide.
func (a Applier) MayPassLater(err error, ref kinds.Ref) bool {
	_, found := a.prerequisiteIn(err, ref)
	return found
}

func (a Applier) prerequisiteIn(err error, ref kinds.Ref) (Prerequisite, bool) {
	if missing, isMissing := errors.AsType[missingError](err); isMissing {
		return missing.prerequisite, true
	}
	reason := cluster.Reason(err)
	misfits, isMisfit := errors.AsType[morph.Misfits](err)
	switch {
	case reason == cluster.WebhookDown:
		return needsWebhook, true
	case reason == cluster.NoNamespace || reason == cluster.NoAccount:
		return needsNamespace, true
	case kinds.BuiltIn(ref.GroupKind().Group):
		return Prerequisite{}, false
	case reason == cluster.NoKind || reason == cluster.NoField || isMisfit && misfits.OnlyUndeclared():
		return needsDefinition, true
	}
	return needsCatchUp, a.Run.Definition(ref).IsFresh() && (isMisfit || reason == cluster.Invalid)
}

type webhookKey struct{}

// WhileWebhookIsDown returns a context in which each try that fails for want of a webhook is followed by a remedy.
func WhileWebhookIsDown(ctx context.Context, remedy func(failure error)) context.Context {
	return context.WithValue(ctx, webhookKey{}, remedy)
}

// Patiently repeats a step of an apply while a prerequisite is missing. Each prerequisite has its own
// patience, counted from when it was first missed. A configured timeout replaces that patience, unless
// it is fixed.
func (a Applier) Patiently(ctx context.Context, ref kinds.Ref, timeout time.Duration, step func() error) error {
	missingSince, pacer := map[Prerequisite]time.Time{}, cluster.NewPacer()
	var last error
	for {
		began := time.Now()
		err := step()
		if last != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) && cluster.Reason(err) == cluster.Interrupted && !cluster.Uncertain(err) {
			err = last
		}
		prerequisite, isMissing := a.prerequisiteIn(err, ref)
		if !isMissing {
			return err
		}
		if last == nil || last.Error() != err.Error() {
			report.Progress(ctx, fmt.Sprintf("Waiting to write %s: %v", ref, err))
		}
		last = err
		if remedy, has := ctx.Value(webhookKey{}).(func(error)); has && prerequisite == needsWebhook {
			remedy(err)
		}
		started := cmp.Or(missingSince[prerequisite], began)
		missingSince[prerequisite] = started
		exhausted := time.Since(started) >= prerequisite.patience && (timeout == 0 || prerequisite.fixed)
		if exhausted || !pacer.Pause(ctx) {
			return &report.Noted{Err: InServersWords(err), Note: fmt.Sprintf("This did not change in %s of waiting.", time.Since(started).Round(time.Second))}
		}
		if client, err := a.Cluster(); err == nil && !kinds.BuiltIn(ref.GroupKind().Group) {
			client.Refresh(ref.GroupVersionKind())
		}
	}
}
