package bundle

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/report"
)

// lastLookTime is how long a wait that has ended may take to see how all remaining objects are doing.
const lastLookTime = 10 * time.Second

// awaitAll waits for the written objects, and names all that are not ready. An
// object that has failed for good ends the wait for the others.
func (a *application) awaitAll(ctx context.Context) error {
	awaited := 0
	for _, w := range a.written {
		if w.wait != nil {
			awaited++
		}
	}
	if awaited > 0 {
		report.Progress(ctx, fmt.Sprintf("Bundle %s: waiting for objects (%d)", a.change.config.Name, awaited))
	}
	slices.SortFunc(a.written, func(x, y written) int { return cmp.Compare(x.member.item.key, y.member.item.key) })
	waiting, stop := context.WithCancel(ctx)
	defer stop()
	lastLook, stopLooking := context.WithCancel(report.Muted(context.WithoutCancel(ctx)))
	defer stopLooking()
	context.AfterFunc(waiting, func() { time.AfterFunc(lastLookTime, stopLooking) })
	return forEach(a.written, func(w written) error {
		if w.wait == nil && w.result.Writer.Target.Kind.Rules.Lacks == nil {
			return nil
		}
		return w.member.within(waiting, func(ctx context.Context) error {
			err := w.await(ctx, lastLook)
			if err == nil {
				a.recordWritten(w, false)
			} else if ctx.Err() == nil {
				stop()
			}
			return err
		})
	})
}

// await waits for an object until ctx ends. If ctx ended before this object's turn came, the object
// may have become ready meanwhile, so it is read once more under lastLook.
func (w written) await(ctx, lastLook context.Context) error {
	if w.wait == nil {
		return nil
	}
	writer, live := w.result.Writer, w.result.After
	if ctx.Err() != nil {
		if seen, _ := writer.Target.Object.Get(lastLook); kinds.UID(seen) == kinds.UID(live) {
			live = seen
		}
	}
	timeout := w.member.settings.timeouts.Update
	if w.result.Before == nil {
		timeout = w.member.settings.timeouts.Create
	}
	ctx, cancel := limited(ctx, timeout)
	defer cancel()
	last, err := writer.Await(ctx, live, *w.wait)
	if last == nil && w.member.settings.runOnce {
		// It has done its work and deleted itself, with no failure to be seen before that.
		return nil
	}
	return err
}

// limited bounds the wait for one object, within the bundle's own timeout. Zero adds no bound.
func limited(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, timeout)
}
