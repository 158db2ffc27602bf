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

// lastLook is how long a wait that has ended may take to see how an object is doing.
const lastLook = 10 * time.Second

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
	return forEach(a.written, func(w written) error {
		if w.wait == nil && w.result.Writer.Target.Kind.Rules.Lacks == nil {
			return nil
		}
		return w.member.within(waiting, func(ctx context.Context) error {
			err := w.await(ctx)
			if err == nil {
				a.recordWritten(w, false)
			} else if ctx.Err() == nil {
				stop()
			}
			return err
		})
	})
}

func (w written) await(ctx context.Context) error {
	if w.wait == nil {
		return nil
	}
	writer, live := w.result.Writer, w.result.After
	if ctx.Err() != nil {
		// Its turn has come too late, and it may be ready by now.
		looking, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastLook)
		defer cancel()
		if seen, _ := writer.Target.Object.Get(looking); kinds.UID(seen) == kinds.UID(live) {
			live = seen
		}
	}
	timeout := w.member.settings.timeouts.Update
	if w.result.Before == nil {
		timeout = w.member.settings.timeouts.Create
	}
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	_, err := writer.Await(ctx, live, *w.wait)
	return err
}
