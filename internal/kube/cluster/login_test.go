package cluster

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// A loginCommand plays client-go's transport, whose first request waits for a
// command that takes its time whatever the request's context says.
type loginCommand struct {
	takes    time.Duration
	fails    bool
	requests atomic.Int32
}

func (l *loginCommand) RoundTrip(request *http.Request) (*http.Response, error) {
	if l.requests.Add(1) == 1 {
		time.Sleep(l.takes)
	}
	if l.fails {
		return nil, errors.New("getting credentials: exec: executable login failed with exit code 1")
	}
	if err := request.Context().Err(); err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
}

func through(guard *loginGuard) outcome {
	return func(ctx context.Context) (none struct{}, err error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, "https://cluster.example.com", nil)
		if err != nil {
			return none, err
		}
		response, err := (&http.Client{Transport: guard}).Do(request)
		if err != nil {
			return none, err
		}
		return none, response.Body.Close()
	}
}

func TestLoginThatOutlastsItsTry(t *testing.T) {
	const forever = 24 * time.Hour
	for name, test := range map[string]struct {
		command  *loginCommand
		ctrlC    time.Duration
		ends     time.Duration
		requests int32
		reason   Failure
		says     string
	}{
		"succeeds": {command: &loginCommand{takes: time.Minute}, ctrlC: forever, ends: time.Minute, requests: 2},
		"fails": {
			command: &loginCommand{takes: time.Minute, fails: true}, ctrlC: forever,
			ends: time.Minute, requests: 1, reason: Unreachable, says: "exit code 1",
		},
		"is interrupted": {
			command: &loginCommand{takes: time.Hour}, ctrlC: time.Minute,
			ends: time.Minute, requests: 1, reason: Interrupted, says: "stopped",
		},
		"hangs": {
			command: &loginCommand{takes: time.Hour}, ctrlC: forever,
			ends: firstContact.firstTry + loginPatience, requests: 1, reason: Unreachable, says: `"login" has not finished in 2 minutes`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				defer time.Sleep(test.command.takes)
				ctx, cancel := context.WithCancel(t.Context())
				defer time.AfterFunc(test.ctrlC, cancel).Stop()
				started := time.Now()
				_, err := play(ctx, &Client{health: newHealth(succeeding)}, through(&loginGuard{next: test.command, command: "login"}))
				if Reason(err) != test.reason || (err == nil) != (test.says == "") || err != nil && !strings.Contains(err.Error(), test.says) {
					t.Errorf("got %v", err)
				}
				if took, requests := time.Since(started).Truncate(time.Second), test.command.requests.Load(); took != test.ends || requests != test.requests {
					t.Errorf("it took %s and %d requests", took, requests)
				}
			})
		})
	}
}

func TestHungLoginIsWaitedForOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		defer time.Sleep(time.Hour)
		c, request := inContactWith(succeeding), through(&loginGuard{next: &loginCommand{takes: time.Hour}})
		_, _ = play(t.Context(), c, request)
		started := time.Now()
		if _, err := play(t.Context(), c, request); Reason(err) != Unreachable || Uncertain(err) || time.Since(started) > 0 {
			t.Errorf("got %v after %s", err, time.Since(started))
		}
	})
}
