package cluster

import (
	"context"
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

// pulseLife is how long one sign of life answers for the server.
const pulseLife = 10 * time.Second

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
	doubted    bool
}

// newHealth takes a request that any running server answers.
func newHealth(ping func(context.Context) (struct{}, error)) *health {
	return &health{pulse: lazy.New(func(ctx context.Context, _ struct{}) (none struct{}, err error) {
		if _, err = attempt(ctx, shortestTry, ping); isAnswer(err) {
			return none, nil
		}
		return none, err
	})}
}

// allowance returns an error if the server is down, so that the call is not worth making.
func (h *health) allowance(ctx context.Context) (allowance, error) {
	h.mu.Lock()
	doubted, contacted := h.doubted, !h.lastAnswer.IsZero()
	h.mu.Unlock()
	switch {
	case doubted:
		h.pulse.Expire(struct{}{}, pulseLife)
		_, err := h.pulse.Get(ctx, struct{}{})
		return inDoubt, err
	case !contacted:
		return firstContact, nil
	}
	allowed := inContact
	if patience, isSet := ctx.Value(patienceKey{}).(time.Duration); isSet {
		allowed.patience = patience
	}
	return allowed, nil
}

func (h *health) answered() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lastAnswer, h.doubted = time.Now(), false
}

// giveUp puts the server in doubt unless it has answered another call meanwhile.
func (h *health) giveUp(since time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.doubted = h.lastAnswer.Before(since)
}
