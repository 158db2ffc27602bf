package cluster

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"

	"terraform-provider-kubernetes/internal/report"
)

// An allowance bounds one call: patience in all, and attempt for its first try.
type allowance struct{ patience, attempt time.Duration }

var (
	// Until the cluster has answered once, a fault is most likely a wrong
	// address, which people want to hear of within a quarter of a minute.
	firstContact = allowance{patience: 10 * time.Second, attempt: 4 * time.Second}
	// Long enough for an API server to restart. One try outlasts a webhook's default timeout.
	inContact = allowance{patience: 30 * time.Second, attempt: 12 * time.Second}
	// After one call has sat through an outage, the others need not do so in turn.
	givenUp = allowance{attempt: 2 * time.Second}
)

var errStalled = errors.New("the server did not answer in time")

type patienceKey struct{}

// WithPatience lets the calls made under ctx retry passing faults for as long as d.
func WithPatience(ctx context.Context, d time.Duration) context.Context {
	return context.WithValue(ctx, patienceKey{}, d)
}

// A Pacer spaces out the tries of one task, with growing and jittered pauses.
type Pacer struct{ backoff wait.Backoff }

// NewPacer returns a pacer whose pauses grow from 50 ms to between one and two seconds.
func NewPacer() *Pacer {
	return &Pacer{backoff: wait.Backoff{Duration: 50 * time.Millisecond, Factor: 2, Jitter: 1, Steps: 8, Cap: time.Second}}
}

// Pause waits for the next try. It reports false if ctx ends first.
func (p *Pacer) Pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(p.backoff.Step()):
		return true
	}
}

// call makes a request, and repeats it while it meets passing faults. Action
// says what the request does, such as "get Secret shop/login".
func call[T any](ctx context.Context, c *Client, action string, request func(context.Context) (T, error)) (T, error) {
	started, allowed, pacer := time.Now(), c.health.allowance(ctx), NewPacer()
	failure := &Error{action: action, host: c.host, credential: c.credential}
	for {
		result, err := attempt(ctx, allowed.attempt, request)
		if err == nil {
			c.health.answered()
			return result, nil
		}
		failure.note(ctx, err)
		if !failure.worthRetrying() {
			if Reason(err) != Interrupted && Reason(err) != Unreachable {
				c.health.answered()
			}
			return result, failure
		}
		if errors.Is(err, errStalled) {
			// The answer may be slow rather than lost.
			allowed.attempt *= 2
		}
		if time.Since(started) >= allowed.patience {
			c.health.giveUp(started)
			return result, failure
		}
		report.Progress(ctx, fmt.Sprintf("Trying again to %s: %v", action, err))
		if !pacer.Pause(ctx) {
			return result, failure
		}
	}
}

func attempt[T any](ctx context.Context, limit time.Duration, request func(context.Context) (T, error)) (T, error) {
	if deadline, bounded := ctx.Deadline(); bounded {
		// Leave time for a second try.
		limit = min(limit, max(time.Until(deadline)/2, givenUp.attempt))
	}
	bounded, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	result, err := request(bounded)
	if err != nil && ctx.Err() == nil && bounded.Err() != nil {
		err = errStalled
	}
	return result, err
}

// note records the outcome of a failed try.
func (e *Error) note(ctx context.Context, err error) {
	e.tries++
	e.uncertain = e.uncertain || mayHaveTakenEffect(err)
	// When time runs out during a retry, the fault that caused the retry says more.
	if e.cause == nil || !errors.Is(ctx.Err(), context.DeadlineExceeded) {
		e.cause = err
	}
}

func (e *Error) worthRetrying() bool {
	// A 401 makes client-go run the exec plugin again, for the next request.
	return Reason(e.cause) == Passing || apierrors.IsUnauthorized(e.cause) && e.tries < 3
}

// health is what all calls know about the connection.
type health struct {
	mu         sync.Mutex
	lastAnswer time.Time
	down       bool
}

func (h *health) allowance(ctx context.Context) allowance {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case h.down:
		return givenUp
	case h.lastAnswer.IsZero():
		return firstContact
	}
	allowed := inContact
	if patience, isSet := ctx.Value(patienceKey{}).(time.Duration); isSet {
		allowed.patience = patience
	}
	return allowed
}

func (h *health) answered() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lastAnswer, h.down = time.Now(), false
}

// giveUp takes the cluster for down unless it has answered another call meanwhile.
func (h *health) giveUp(since time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.down = h.lastAnswer.Before(since)
}
