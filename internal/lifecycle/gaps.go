package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"time"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/morph"
)

// How long an apply waits, unless a timeout is set, for what may be on its way.
const (
	// briefly is for what another resource of the same apply provides within moments.
	briefly = 20 * time.Second
	// startUp is for what needs a pod to start or to stop.
	startUp = 2 * time.Minute
)

// A gap is something missing that the same apply may yet provide.
type gap struct {
	error
	patience time.Duration
	// fixed means that a longer timeout does not lengthen the wait.
	fixed bool
}

// gapIn returns the gap behind an error, if there is one.
func (e *Engine) gapIn(err error, ref kinds.Ref) (gap, bool) {
	if found, isGap := errors.AsType[gap](err); isGap {
		return found, true
	}
	reason := cluster.Reason(err)
	misfits, isMisfit := errors.AsType[morph.Misfits](err)
	switch {
	case reason == cluster.WebhookDown:
		return gap{error: err, patience: startUp}, true
	case reason == cluster.NoNamespace || reason == cluster.NoAccount:
		return gap{error: err, patience: briefly}, true
	case kinds.BuiltIn(ref.GroupKind().Group):
		return gap{}, false
	case reason == cluster.NoKind || reason == cluster.NoField || isMisfit && misfits.OnlyUndeclared():
		return gap{error: err, patience: briefly}, true
	}
	return gap{error: err, patience: catchUp, fixed: true}, e.run.definition(ref).isFresh() && (isMisfit || reason == cluster.Invalid)
}

// throughGaps repeats a step of an apply while it fails for a gap. A timeout,
// where one is set, is how long it keeps that up.
func (e *Engine) throughGaps(ctx context.Context, ref kinds.Ref, timeout time.Duration, step func() error) error {
	started, pacer := time.Now(), cluster.NewPacer()
	var last error
	for {
		err := step()
		if last != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) && cluster.Reason(err) == cluster.Interrupted && !cluster.Uncertain(err) {
			err = last
		}
		found, isGap := e.gapIn(err, ref)
		if !isGap {
			return err
		}
		if last == nil || last.Error() != err.Error() {
			report.Progress(ctx, fmt.Sprintf("Waiting to write %s: %v", ref, err))
		}
		last = err
		exhausted := time.Since(started) >= found.patience && (timeout == 0 || found.fixed)
		if exhausted || !pacer.Pause(ctx) {
			return &report.Noted{Err: inServersWords(err), Note: fmt.Sprintf("This did not change in %s of waiting.", time.Since(started).Round(time.Second))}
		}
		if client, err := e.options.Connect(); err == nil && !kinds.BuiltIn(ref.GroupKind().Group) {
			client.Refresh(ref.GroupVersionKind())
		}
	}
}
