package cluster

import (
	"context"
	"errors"
	"sync"
	"time"

	"terraform-provider-kubernetes/internal/lazy"
)

// An allowance bounds one call: patience in all, and firstTry for its first request.
type allowance struct{ patience, firstTry time.Duration }

var (
	// Until the cluster has answered once, a fault is most likely a wrong
	// address, which people want to hear of within a quarter of a minute.
	firstContact = allowance{patience: 9 * time.Second, firstTry: 4 * time.Second}
	// Long enough for an API server to restart. One try outlasts a webhook's default timeout.
	inContact = allowance{patience: 30 * time.Second, firstTry: 12 * time.Second}
	// After one call has sat through a fault in vain, the others need not do so in turn.
	inDoubt = allowance{patience: time.Second, firstTry: inContact.firstTry}
)

const (
	// pulseLife is how long one sign of life, or of death, answers for the server.
	pulseLife = 10 * time.Second
	// mostStalls is how many calls may stall in doubt before the server counts
	// as down in spite of its pulse, as one does whose storage hangs.
	mostStalls = 3
)

type patienceKey struct{}

// WithPatience lets the calls made under ctx retry passing faults for as long as d.
func WithPatience(ctx context.Context, d time.Duration) context.Context {
	return context.WithValue(ctx, patienceKey{}, d)
}

// health is what all calls know about the connection.
type health struct {
	// pulse tells a server that is down from one that fails only some requests,
	// such as those for one aggregated API.
	pulse *lazy.Cache[struct{}, struct{}]

	mu         sync.Mutex
	lastAnswer time.Time
	doubt      doubt
}

// A doubt lasts from a call that has failed in silence until the next answer.
type doubt struct {
	since time.Time
	// stalls counts the calls begun since that have ended in one.
	stalls    int
	lastStall time.Time
}

// newHealth takes a request that any running server answers.
func newHealth(ping func(context.Context) (struct{}, error)) *health {
	return &health{pulse: lazy.New("a sign of life from the API server", func(ctx context.Context, _ struct{}) (none struct{}, err error) {
		if _, err = attempt(ctx, shortestTry, ping); isAnswer(err) {
			return none, nil
		}
		return none, err
	})}
}

// allowance returns an error if the server is down, so that the call is not worth making.
func (h *health) allowance(ctx context.Context) (allowance, error) {
	h.mu.Lock()
	doubt, contacted := h.doubt, !h.lastAnswer.IsZero()
	h.mu.Unlock()
	switch {
	case doubt.stalls >= mostStalls && time.Since(doubt.lastStall) < pulseLife:
		return inDoubt, errStalled
	case !doubt.since.IsZero():
		return inDoubt, h.checkPulse(ctx)
	case !contacted:
		return firstContact, nil
	}
	allowed := inContact
	if patience, isSet := ctx.Value(patienceKey{}).(time.Duration); isSet {
		allowed.patience = patience
	}
	return allowed, nil
}

// checkPulse returns an error unless the server has lately shown that it runs.
func (h *health) checkPulse(ctx context.Context) error {
	h.pulse.Expire(struct{}{}, pulseLife)
	_, err := h.pulse.Get(ctx, struct{}{})
	return err
}

func (h *health) answered() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lastAnswer, h.doubt = time.Now(), doubt{}
}

// giveUp puts the server in doubt unless it has answered another call meanwhile.
func (h *health) giveUp(started time.Time, fault error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case !h.lastAnswer.Before(started):
	case h.doubt.since.IsZero():
		h.doubt.since = time.Now()
	case !started.Before(h.doubt.since) && errors.Is(fault, errStalled):
		h.doubt.stalls++
		h.doubt.lastStall = time.Now()
	}
}
