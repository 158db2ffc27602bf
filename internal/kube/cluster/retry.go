package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
)

const (
	// shortestTry is what a try gets however little time is left.
	shortestTry = 2 * time.Second
	// longestWrite outlasts the 60 s after which an API server gives up on a request.
	longestWrite = 65 * time.Second
	// startUpGrace covers a server that has just come back, and refuses everyone
	// until it has loaded the accounts and roles.
	startUpGrace = 10 * time.Second
	// loginTries lets client-go renew a credential, which a 401 makes it do for the next request.
	loginTries = 3
)

var (
	errStalled = errors.New("the server did not answer in time")
	errGarbled = errors.New("the answer cannot be read")
)

// A Pacer spaces out the tries of one task, with growing and jittered pauses.
type Pacer struct{ backoff wait.Backoff }

// NewPacer returns a pacer whose pauses grow from 50 ms to between one and two seconds.
func NewPacer() *Pacer {
	return &Pacer{backoff: wait.Backoff{Duration: 50 * time.Millisecond, Factor: 2, Jitter: 1, Steps: 8, Cap: time.Second}}
}

// Pause waits for the next try. It reports false if ctx ends first.
func (p *Pacer) Pause(ctx context.Context) bool {
	return p.pauseAfter(ctx, 0)
}

// pauseAfter adds its pause to a delay, so that calls that were told the same delay spread out.
func (p *Pacer) pauseAfter(ctx context.Context, delay time.Duration) bool {
	return Sleep(ctx, delay+p.backoff.Step())
}

// Sleep waits for a while. It reports false if ctx ends first.
func Sleep(ctx context.Context, delay time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(delay):
		return true
	}
}

// An operation is what a request does.
type operation struct {
	// action says that for people, as in "get Secret shop/login".
	action string
	writes bool
	// object is empty unless the request is for one.
	object kinds.Ref
}

// call makes a request, and repeats it while it meets passing faults.
func call[T any](ctx context.Context, c *Client, op operation, request func(context.Context) (T, error)) (result T, err error) {
	if err := c.checkPin(ctx); err != nil {
		return result, err
	}
	failure := &Error{operation: op, host: c.host, credential: c.credential}
	allowed, err := c.health.allowance(ctx)
	if err != nil {
		failure.cause = err
		return result, failure
	}
	started, limit, pacer := time.Now(), allowed.firstTry, NewPacer()
	left := func() time.Duration { return allowed.patience - time.Since(started) }
	for {
		if result, err = attempt(ctx, limit, request); isAnswer(err) {
			c.health.answered()
		}
		if err == nil {
			return result, nil
		}
		err = nameQuotaRace(c.censor.hideIn(err), op)
		failure.note(ctx, err)
		if !failure.worthRetrying() {
			return result, failure
		}
		// There is always a second try: a login command may have used up the first.
		if left() <= 0 && failure.tries > 1 {
			c.health.giveUp(started, failure.cause)
			return result, failure
		}
		report.Progress(ctx, fmt.Sprintf("Trying again to %s: %v", op.action, err))
		if !pacer.pauseAfter(ctx, min(RetryAfter(err), max(left(), 0))) {
			c.health.noteCutOff(started, failure.cause)
			return result, failure
		}
		limit = c.health.nextLimit(ctx, op, err, limit, left())
	}
}

// noteCutOff gives the server up if a call had tried for long when its context
// ended, since an operation's timeout ends just before the patience that it sets.
func (h *health) noteCutOff(started time.Time, cause error) {
	if time.Since(started) >= inContact.patience {
		h.giveUp(started, cause)
	}
}

// nextLimit returns how long the try after a failed one may take.
func (h *health) nextLimit(ctx context.Context, op operation, fault error, limit, left time.Duration) time.Duration {
	switch {
	case op.writes && errors.Is(fault, errStalled) && left > 0 && h.checkPulse(ctx) == nil:
		// Admission may be holding the write, so it gets all the time that the server allows.
		return longestWrite
	case errors.Is(fault, errStalled):
		// The answer may be slow rather than lost.
		limit *= 2
	}
	return max(min(limit, left), shortestTry)
}

func attempt[T any](ctx context.Context, limit time.Duration, request func(context.Context) (T, error)) (T, error) {
	if deadline, bounded := ctx.Deadline(); bounded {
		// Leave time for a second try.
		limit = min(limit, max(time.Until(deadline)/2, shortestTry))
	}
	bounded, cancel := tryOf(ctx, limit)
	defer cancel()
	result, err := request(bounded)
	_, isStatus := statusOf(err)
	switch reason := Reason(err); {
	case reason == Interrupted && ctx.Err() != nil:
		// The HTTP client does not tell which limit has passed.
		err = context.Cause(ctx)
	case err == nil || ctx.Err() != nil || reason == Unreachable:
	case bounded.Err() != nil:
		err = errStalled
	case reason == Other && !isStatus:
		// A gateway has cut the answer short, or sent a page of its own as a success.
		err = fmt.Errorf("%w: %w", errGarbled, err)
	}
	return result, err
}

// isAnswer reports whether the outcome of a try shows the server at work.
func isAnswer(err error) bool {
	reason := Reason(err)
	return reason != Transient && reason != Interrupted && reason != Unreachable
}

// RetryAfter returns how long the server has asked to be left alone.
func RetryAfter(err error) time.Duration {
	seconds, _ := apierrors.SuggestsClientDelay(err)
	return time.Duration(seconds) * time.Second
}

// note records the outcome of a failed try.
func (e *Error) note(ctx context.Context, err error) {
	e.tries++
	e.uncertain = e.uncertain || e.writes && mayHaveTakenEffect(err)
	if Reason(err) == Transient && !apierrors.IsTooManyRequests(err) {
		e.lastOutage = time.Now()
	}
	// When time runs out during a retry, the fault that caused the retry says more.
	if e.cause == nil || !errors.Is(ctx.Err(), context.DeadlineExceeded) {
		e.cause = err
	}
}

func (e *Error) worthRetrying() bool {
	startingUp := time.Since(e.lastOutage) < startUpGrace
	switch Reason(e.cause) {
	case Transient:
		return true
	case Unauthorized:
		return startingUp || e.tries < loginTries
	case Forbidden:
		return startingUp
	}
	return awaitsQuota(e.cause)
}

// singleTry turns off client-go's own retries. They would hide from [call] that
// a write failed once, and so that it may have taken effect.
type singleTry struct{ rest.Interface }

func (s singleTry) Get() *rest.Request    { return s.Interface.Get().MaxRetries(0) }
func (s singleTry) Post() *rest.Request   { return s.Interface.Post().MaxRetries(0) }
func (s singleTry) Put() *rest.Request    { return s.Interface.Put().MaxRetries(0) }
func (s singleTry) Delete() *rest.Request { return s.Interface.Delete().MaxRetries(0) }

func (s singleTry) Patch(how types.PatchType) *rest.Request {
	return s.Interface.Patch(how).MaxRetries(0)
}
