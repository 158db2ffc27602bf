package bundle

import (
	"context"
	"fmt"
	"time"

	"terraform-provider-kubernetes/internal/report"
)

// lastLookTime is how long a wait that has ended may take to see how all remaining objects are doing.
const lastLookTime = 10 * time.Second

// awaitAll waits for the written objects, and names all that are not ready. An
// object that has failed for good ends the wait for the others.
func (a *application) awaitAll(ctx context.Context, written []*member) error {
	awaited := where(written, func(m *member) bool { return m.done.Awaits() })
	if len(awaited) == 0 {
		return nil
	}
	report.Progress(ctx, fmt.Sprintf("Bundle %s: waiting for objects (%d)", a.change.config.Name, len(awaited)))
	waiting, stop := context.WithCancel(ctx)
	defer stop()
	lastLook, stopLooking := context.WithCancel(report.Muted(context.WithoutCancel(ctx)))
	defer stopLooking()
	context.AfterFunc(waiting, func() { time.AfterFunc(lastLookTime, stopLooking) })
	return a.forWritten(waiting, awaited, func(ctx context.Context, m *member) error {
		if ctx.Err() != nil {
			// The wait has ended before this object's turn came, but it may have become ready meanwhile.
			m.done.Look(lastLook)
		}
		timeout := m.limits.Update
		if m.done.IsNew && !m.done.Joined {
			timeout = m.limits.Create
		}
		ctx, cancel := limited(ctx, timeout)
		defer cancel()
		err := m.done.Await(ctx)
		if err != nil {
			stop()
		}
		return err
	})
}

// limited bounds the wait for one object, within the bundle's own timeout. Zero adds no bound.
func limited(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, timeout)
}
