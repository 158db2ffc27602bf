package run

import (
	"context"
	"time"
)

// lull is how long a run has no news before Terraform is taken to have no more resources at hand. The
// protocol has no call that says so.
const lull = time.Second

// activity tells whether more steps may come. The run's mutex guards it.
type activity struct {
	// changed is closed by the next step, or when a call stops working.
	changed chan struct{}
	// news is when a resource last brought some, and ended when a call last returned.
	news, ended time.Time
	// working counts the calls in flight that are not waiting for others.
	working int
	// isAwaited is set by the first wait, which always gets a whole lull.
	isAwaited bool
}

func (a *activity) wake() {
	if a.changed != nil {
		close(a.changed)
		a.changed = nil
	}
}

// A call is one refresh, plan or apply of a resource. Several of its objects may wait at once.
type call struct{ waiting int }

type callKey struct{}

// Working counts a call until done is called. One that is slow, as behind a chart's download,
// may still record steps.
func (r *Run) Working(ctx context.Context) (_ context.Context, done func()) {
	c := &call{waiting: 1}
	r.count(c, -1)
	return context.WithValue(ctx, callKey{}, c), func() {
		r.mu.Lock()
		r.activity.ended = time.Now()
		r.mu.Unlock()
		r.count(c, 1)
	}
}

func (r *Run) count(c *call, waiting int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	wasWorking := c.waiting == 0
	switch c.waiting += waiting; {
	case c.waiting == 0:
		r.activity.working++
	case wasWorking:
		r.activity.working--
		r.activity.wake()
	}
}

// Await returns true as soon as the steps of other resources make a condition hold, and false once none is
// at work and Terraform has stopped bringing any. With a nil condition it waits only for a lull in the news.
func (r *Run) Await(ctx context.Context, holds func() bool) bool { return r.await(ctx, holds, lull) }

// AwaitBriefly is for a resource whose own steps others may be waiting for. It gives up before they do.
func (r *Run) AwaitBriefly(ctx context.Context, holds func() bool) bool {
	return r.await(ctx, holds, lull/2)
}

func (r *Run) await(ctx context.Context, holds func() bool, lull time.Duration) bool {
	if holds != nil && holds() {
		return true
	}
	if c, isCounted := ctx.Value(callKey{}).(*call); isCounted {
		r.count(c, 1)
		defer r.count(c, -1)
	}
	for {
		changed, quietAt := r.next(holds != nil, lull)
		if holds != nil && holds() {
			return true
		}
		if !time.Now().Before(quietAt) || ctx.Err() != nil {
			return false
		}
		select {
		case <-changed:
		case <-time.After(time.Until(quietAt)):
		case <-ctx.Done():
		}
	}
}

func (r *Run) next(heedsWork bool, lull time.Duration) (changed <-chan struct{}, quietAt time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	a := &r.activity
	if !a.isAwaited {
		a.isAwaited, a.news = true, time.Now()
	}
	if a.changed == nil {
		a.changed = make(chan struct{})
	}
	switch {
	case heedsWork && a.working > 0:
		return a.changed, time.Now().Add(lull)
	case heedsWork && a.ended.After(a.news):
		return a.changed, a.ended.Add(lull)
	}
	return a.changed, a.news.Add(lull)
}
