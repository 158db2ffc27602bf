package cluster

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// These tests run on a fake clock, and hand [call] the outcomes of its tries.

type outcome = func(context.Context) (struct{}, error)

func ending(err error) outcome {
	return func(context.Context) (struct{}, error) { return struct{}{}, err }
}

func stalling(ctx context.Context) (struct{}, error) {
	<-ctx.Done()
	return struct{}{}, unanswered(ctx.Err())
}

// taking succeeds after a while, if it is given that long.
func taking(d time.Duration) outcome {
	return func(ctx context.Context) (struct{}, error) {
		time.Sleep(d)
		return struct{}{}, ctx.Err()
	}
}

var (
	succeeding  = ending(nil)
	unavailable = ending(answered(503, "down"))
	refusing    = ending(unanswered(syscall.ECONNREFUSED))
	forbidding  = ending(answered(403, `forbidden: User "ann" cannot get path "/"`))
)

func inContactWith(ping outcome) *Client {
	c := &Client{health: newHealth(ping)}
	c.health.answered()
	time.Sleep(time.Second)
	return c
}

// play makes a call whose tries end in the given ways, the last one for good.
// It returns when each try began.
func play(ctx context.Context, c *Client, outcomes ...outcome) ([]time.Duration, error) {
	return playAs(ctx, c, operation{action: "get it"}, outcomes)
}

func playAs(ctx context.Context, c *Client, op operation, outcomes []outcome) (tries []time.Duration, err error) {
	started := time.Now()
	_, err = call(ctx, c, op, func(ctx context.Context) (struct{}, error) {
		tries = append(tries, time.Since(started))
		return outcomes[min(len(tries), len(outcomes))-1](ctx)
	})
	return tries, err
}

func TestWhatIsTriedAgain(t *testing.T) {
	throttling, conflict := ending(page(429)), ending(answered(409, "taken"))
	for name, test := range map[string]struct {
		outcomes  []outcome
		tries     int
		reason    Failure
		uncertain bool
	}{
		"passing faults":          {outcomes: []outcome{unavailable, throttling, refusing, stalling, succeeding}, tries: 5},
		"half an answer":          {outcomes: []outcome{ending(io.ErrUnexpectedEOF), conflict}, tries: 2, reason: ObjectConflict, uncertain: true},
		"a slow answer":           {outcomes: []outcome{taking(13 * time.Second), taking(13 * time.Second)}, tries: 2},
		"a refusal":               {outcomes: []outcome{forbidding}, tries: 1, reason: Forbidden},
		"a refusal at start-up":   {outcomes: []outcome{refusing, forbidding, forbidding, succeeding}, tries: 4},
		"a refusal once let in":   {outcomes: []outcome{throttling, forbidding}, tries: 2, reason: Forbidden},
		"a wrong credential":      {outcomes: []outcome{ending(page(401))}, tries: loginTries, reason: Unauthorized},
		"a write never let in":    {outcomes: []outcome{throttling, refusing, conflict}, tries: 3, reason: ObjectConflict},
		"a write that went quiet": {outcomes: []outcome{ending(unanswered(io.EOF)), conflict}, tries: 2, reason: ObjectConflict, uncertain: true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				tries, err := playAs(t.Context(), inContactWith(succeeding), operation{action: "patch it", writes: true}, test.outcomes)
				if len(tries) != test.tries || Reason(err) != test.reason || Uncertain(err) != test.uncertain {
					t.Errorf("got %v after %d tries, uncertain: %t", err, len(tries), Uncertain(err))
				}
			})
		})
	}
}

func TestPausesGrowAndAreJittered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		one, _ := play(t.Context(), inContactWith(succeeding), unavailable)
		other, _ := play(t.Context(), inContactWith(succeeding), unavailable)
		if last := len(one) - 1; one[1] > 100*time.Millisecond || one[last]-one[last-1] < time.Second || slices.Equal(one, other) {
			t.Errorf("tries began at %v, and another call's at %v", one, other)
		}
	})
}

func TestRetryAfterIsKeptWithinThePatience(t *testing.T) {
	for seconds, want := range map[int]time.Duration{20: 20 * time.Second, 3600: inContact.patience} {
		synctest.Test(t, func(t *testing.T) {
			tries, err := play(t.Context(), inContactWith(succeeding), ending(apierrors.NewTooManyRequests("busy", seconds)), succeeding)
			if err != nil || tries[1].Truncate(time.Second) != want {
				t.Errorf("Retry-After: %d: got %v, with tries at %v", seconds, err, tries)
			}
		})
	}
}

func TestLastingFaultEndsWithThePatience(t *testing.T) {
	for _, fault := range []outcome{unavailable, stalling} {
		synctest.Test(t, func(t *testing.T) {
			c, started := inContactWith(succeeding), time.Now()
			_, err := play(WithPatience(t.Context(), time.Hour), c, fault)
			if late := time.Since(started) - time.Hour; Reason(err) != Transient || late < 0 || late > 2*shortestTry {
				t.Errorf("got %v, %s after the patience ended", err, late)
			}
		})
	}
}

func TestFaultAtFirstContactIsReportedWithinFifteenSeconds(t *testing.T) {
	for name, fault := range map[string]outcome{"refused": refusing, "503": unavailable, "stalled": stalling} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c, started := &Client{health: newHealth(fault)}, time.Now()
				failForMany(WithPatience(t.Context(), time.Hour), t, c, fault)
				if took := time.Since(started); took > 13*time.Second {
					t.Errorf("it took %s", took)
				}
			})
		})
	}
}

func TestServerThatAnswersOnlyItsPingIsNotWaitedForInTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, started := inContactWith(succeeding), time.Now()
		failForMany(t.Context(), t, c, stalling)
		if took := time.Since(started); took > 2*inContact.patience+5*time.Second {
			t.Errorf("it took %s", took)
		}
		time.Sleep(pulseLife)
		if _, err := play(t.Context(), c, succeeding); err != nil {
			t.Error(err)
		}
	})
}

func TestOneKindsErrorsDoNotFailAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := inContactWith(succeeding)
		failForMany(t.Context(), t, c, unavailable)
		if _, err := play(t.Context(), c, succeeding); err != nil {
			t.Error(err)
		}
	})
}

func TestTimeoutIsNotWaitedOutInTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := inContactWith(refusing)
		ctx, cancel := context.WithTimeout(WithPatience(t.Context(), time.Hour), time.Hour-time.Minute)
		defer cancel()
		_, _ = play(ctx, c, refusing)
		if tries, err := play(t.Context(), c, refusing); len(tries) > 0 {
			t.Errorf("got %v after %d tries", err, len(tries))
		}
	})
}

// failForMany plays Terraform's ten workers, with five hundred objects between them.
func failForMany(ctx context.Context, t *testing.T, c *Client, fault outcome) {
	var workers sync.WaitGroup
	for range 10 {
		workers.Go(func() {
			for range 50 {
				if _, err := play(ctx, c, fault); Reason(err) != Transient {
					t.Errorf("got %v", err)
				}
			}
		})
	}
	workers.Wait()
}

func TestOneCallsLastingFaultDoesNotFailTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := inContactWith(succeeding)
		if _, err := play(t.Context(), c, unavailable); Reason(err) != Transient {
			t.Fatalf("got %v", err)
		}
		if _, err := play(t.Context(), c, unavailable, taking(time.Second)); err != nil {
			t.Error(err)
		}
	})
}

func TestNothingIsSentToAServerThatIsDownUntilItIsBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := refusing
		c := inContactWith(func(ctx context.Context) (struct{}, error) { return server(ctx) })
		_, _ = play(t.Context(), c, server)
		tries, err := play(t.Context(), c, server)
		if len(tries) > 0 || Uncertain(err) || err == nil || !strings.Contains(err.Error(), "still down") {
			t.Errorf("got %v after %d tries", err, len(tries))
		}
		server = succeeding
		time.Sleep(pulseLife)
		if _, err := play(t.Context(), c, server); err != nil {
			t.Error(err)
		}
	})
}

func TestCancelledCallEndsAtOnce(t *testing.T) {
	for _, fault := range []outcome{stalling, ending(apierrors.NewTooManyRequests("busy", 20))} {
		synctest.Test(t, func(t *testing.T) {
			c, started := inContactWith(succeeding), time.Now()
			ctx, cancel := context.WithCancel(t.Context())
			time.AfterFunc(time.Second, cancel)
			_, err := play(ctx, c, fault)
			if _, failed := errors.AsType[*Error](err); !failed || time.Since(started) != time.Second {
				t.Errorf("got %v after %s", err, time.Since(started))
			}
		})
	}
}

// held is a write that admission holds for a while on each try.
func held(d time.Duration) outcome {
	return func(ctx context.Context) (struct{}, error) {
		select {
		case <-time.After(d):
			return struct{}{}, nil
		case <-ctx.Done():
			return struct{}{}, ctx.Err()
		}
	}
}

func TestWriteMayTakeAsLongAsTheServerAllows(t *testing.T) {
	for name, test := range map[string]struct {
		hold   time.Duration
		ping   outcome
		reason Failure
		ends   time.Duration
	}{
		"20 s":                     {20 * time.Second, succeeding, Other, inContact.firstTry + 20*time.Second},
		"60 s":                     {time.Minute, succeeding, Other, inContact.firstTry + time.Minute},
		"for good":                 {time.Hour, succeeding, Transient, inContact.firstTry + longestWrite},
		"by a server that is down": {time.Hour, refusing, Transient, inContact.patience},
	} {
		synctest.Test(t, func(t *testing.T) {
			c, started := inContactWith(test.ping), time.Now()
			_, err := playAs(t.Context(), c, operation{writes: true}, []outcome{held(test.hold)})
			if took := time.Since(started).Truncate(time.Second); Reason(err) != test.reason || took != test.ends {
				t.Errorf("held %s: got %v after %s", name, err, took)
			}
		})
	}
}

func TestOnlyUnfinishedJSONCountsAsCutShort(t *testing.T) {
	for body, want := range map[string]bool{`{"resources": [{"na`: true, `{"resources": []}`: false, `<html>`: false, ``: false} {
		if got := isCutShort([]byte(body)); got != want {
			t.Errorf("isCutShort(%q) = %t, want %t", body, got, want)
		}
	}
}
