package cluster

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"
)

// loginPatience is long enough for a person to log in through a browser.
const loginPatience = 2 * time.Minute

// A hungLoginError names a login command that has outlasted loginPatience.
type hungLoginError struct{ command string }

func (e hungLoginError) Error() string {
	return fmt.Sprintf("the login command %q has not finished in %.0f minutes. Run it by hand to see what it waits for", e.command, loginPatience.Minutes())
}

// A loginGuard lets go of the requests that a login command holds up. client-go
// runs the command within a request, but heeds neither Ctrl-C nor a timeout meanwhile.
type loginGuard struct {
	next    http.RoundTripper
	command string
	// hung spares all later requests the same wait.
	hung atomic.Bool
}

type roundTrip struct {
	response *http.Response
	err      error
}

func (g *loginGuard) RoundTrip(request *http.Request) (*http.Response, error) {
	if g.hung.Load() {
		return nil, hungLoginError{g.command}
	}
	done := make(chan roundTrip, 1)
	go func() {
		response, err := g.next.RoundTrip(request) //nolint:bodyclose // Unless it is returned, its context has ended, which closes it.
		done <- roundTrip{response, err}
	}()
	select {
	case trip := <-done:
		return trip.response, trip.err
	case <-request.Context().Done():
		return g.awaitLogin(callOf(request.Context()), done)
	}
}

// awaitLogin follows a request whose time is up, which only a login outlasts.
// A next try would wait for the same command, and run it again if it failed.
func (g *loginGuard) awaitLogin(ctx context.Context, done <-chan roundTrip) (*http.Response, error) {
	select {
	case trip := <-done:
		return trip.response, trip.err
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(loginPatience):
		g.hung.Store(true)
		return nil, hungLoginError{g.command}
	}
}

type callKey struct{}

// tryOf returns the context for one try of the call that ctx bounds.
func tryOf(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithValue(ctx, callKey{}, ctx), limit)
}

// callOf undoes [tryOf].
func callOf(ctx context.Context) context.Context {
	if whole, isTry := ctx.Value(callKey{}).(context.Context); isTry {
		return whole
	}
	return ctx
}
