// Package wait follows an object until it is as wanted.
//
// [Until] is the loop, which outlasts the cluster's passing faults. [For] runs
// it with the verdict of a [Spec], which is a pure function of one object, and
// explains a wait that fails.
package wait

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

const (
	// A stalled watch looks like a quiet object, so each is renewed within these bounds.
	shortestRound, longestRound = time.Second, 20 * time.Second
	// replayTime bounds a watch for changes that have happened already.
	replayTime = 3 * time.Second
	// refusalGrace covers a server that has just started, and refuses everyone
	// until it has loaded the roles.
	refusalGrace = 10 * time.Second
)

// A Check judges one version of an object, which is nil if it does not exist.
// It says what is still missing, in words that follow "waiting for", or "" if
// nothing is. An error ends the wait at once.
type Check func(live tree.Object) (lacks string, err error)

// A TimeoutError is a wait whose deadline has passed.
type TimeoutError struct {
	// Lacks is what the last check missed.
	Lacks string
	// fault is why the last request failed, if it did.
	fault error
}

func (e *TimeoutError) Error() string {
	if e.fault != nil {
		return fmt.Sprintf("timed out waiting for %s. The last request failed: %v", e.Lacks, e.fault)
	}
	return "timed out waiting for " + e.Lacks
}

// Until follows an object until check passes or ctx ends. Live is the latest
// version that the caller has seen; if that passes, no request is made. The
// last version seen is returned beside an error too.
func Until(ctx context.Context, object cluster.Object, live tree.Object, check Check) (tree.Object, error) {
	w := &waiter{object: object, check: check}
	w.see(ctx, live)
	from, pacer := tree.Text(live, "metadata", "resourceVersion"), cluster.NewPacer()
	for !w.over && ctx.Err() == nil {
		if cutShort := w.round(ctx, from); cutShort && !w.over {
			pacer.Pause(ctx)
		}
		// The server forgets old versions, so later rounds start from the present.
		from = ""
	}
	return w.live, w.outcome(ctx)
}

// A waiter is the state of one wait.
type waiter struct {
	object cluster.Object
	check  Check

	live  tree.Object
	lacks string
	over  bool
	err   error

	cannotWatch bool
	// putOff is when the server has said that it may take a watch again.
	putOff       time.Time
	fault        error
	refusedSince time.Time
}

func (w *waiter) see(ctx context.Context, live tree.Object) {
	lacks, err := w.check(live)
	w.over = lacks == "" || err != nil
	if !w.over && lacks != w.lacks {
		report.Progress(ctx, "Waiting for "+lacks)
	}
	w.live, w.lacks, w.err = live, lacks, err
	w.fault, w.refusedSince = nil, time.Time{}
}

// round runs one watch, from a resource version or else from the present. It
// reports whether the watch ended before its time.
func (w *waiter) round(ctx context.Context, from string) (cutShort bool) {
	watching, cancel := context.WithTimeout(ctx, roundLength(ctx))
	defer cancel()
	changes := w.watch(watching, from)
	defer changes.Stop()
	if from == "" {
		// A watch from the present is silent about an object that has gone.
		// Asking after it has begun leaves no gap.
		w.poll(ctx)
	}
	for open := true; open && !w.over; {
		open = w.receive(ctx, changes)
	}
	return watching.Err() == nil
}

// roundLength leaves time to look again after a watch that has stalled.
func roundLength(ctx context.Context) time.Duration {
	if deadline, bounded := ctx.Deadline(); bounded {
		return min(max(time.Until(deadline)/3, shortestRound), longestRound)
	}
	return longestRound
}

// watch returns an empty stream in place of an error, which turns rounds into
// polls. Those tell whether the fault matters.
func (w *waiter) watch(ctx context.Context, from string) watch.Interface {
	if w.cannotWatch || time.Now().Before(w.putOff) {
		return watch.NewEmptyWatch()
	}
	changes, err := w.object.Watch(ctx, from)
	if err == nil {
		return changes
	}
	w.putOff = time.Now().Add(cluster.RetryAfter(err))
	if w.cannotWatch = apierrors.IsForbidden(err) || apierrors.IsMethodNotSupported(err); w.cannotWatch {
		report.Progress(ctx, "Polling, as a watch is refused: "+err.Error())
	}
	return watch.NewEmptyWatch()
}

// receive takes in the next change. It reports false when the stream has ended.
func (w *waiter) receive(ctx context.Context, changes watch.Interface) bool {
	event := <-changes.ResultChan()
	object, isObject := event.Object.(*unstructured.Unstructured)
	switch {
	case !isObject || event.Type == watch.Error:
		return false
	case event.Type == watch.Deleted:
		w.seeEnd(ctx, object.Object)
		if !w.over {
			w.see(ctx, nil)
		}
	case event.Type != watch.Bookmark:
		w.see(ctx, object.Object)
	}
	return true
}

func (w *waiter) poll(ctx context.Context) {
	live, err := w.object.Get(ctx)
	absence, notServed := errors.AsType[*cluster.NotServedError](err)
	switch {
	case notServed && len(absence.Served) > 0:
		// Only this version of the kind has gone; the object may live on.
		w.object.Kind = absence.Served[0]
	case notServed || err == nil:
		if runsToAnEnd(w.live) && kinds.UID(live) != kinds.UID(w.live) {
			w.seeEnd(ctx, w.finalState(ctx))
		}
		if !w.over {
			w.see(ctx, live)
		}
	case cluster.Reason(err) != cluster.Interrupted:
		w.fault, w.over = err, w.lasts(err)
	}
}

// seeEnd judges the state in which a Job or a Pod was deleted, if it had ended by then.
func (w *waiter) seeEnd(ctx context.Context, final tree.Object) {
	if hasCompleted(final) || HasFailed(final) {
		w.see(ctx, final)
	}
}

// finalState asks for the deletion that fell between two watches. It returns nil if the server has forgotten it.
func (w *waiter) finalState(ctx context.Context) tree.Object {
	ctx, cancel := context.WithTimeout(ctx, replayTime)
	defer cancel()
	changes := w.watch(ctx, tree.Text(w.live, "metadata", "resourceVersion"))
	defer changes.Stop()
	for event := range changes.ResultChan() {
		if object, isObject := event.Object.(*unstructured.Unstructured); isObject && event.Type == watch.Deleted {
			return object.Object
		}
	}
	return nil
}

// lasts reports whether there is no use in asking again after a failed request.
func (w *waiter) lasts(err error) bool {
	switch cluster.Reason(err) {
	case cluster.Transient, cluster.WebhookDown, cluster.NoKind:
		w.refusedSince = time.Time{}
		return false
	}
	if w.refusedSince.IsZero() {
		w.refusedSince = time.Now()
	}
	return time.Since(w.refusedSince) > refusalGrace
}

func (w *waiter) outcome(ctx context.Context) error {
	switch {
	case w.over && w.fault != nil:
		return fmt.Errorf("cannot go on waiting for %s: %w", w.lacks, w.fault)
	case w.over:
		return w.err
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return &TimeoutError{Lacks: w.lacks, fault: w.fault}
	}
	return fmt.Errorf("stopped waiting for %s: %w", w.lacks, ctx.Err())
}
