package lazy

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

var errLoad = errors.New("the load failed")

// counting returns a cache whose loads take a second, and whose values number them.
func counting(outcome error) *Cache[string, int] {
	var loads atomic.Int32
	return New("a number", func(ctx context.Context, _ string) (int, error) {
		number := int(loads.Add(1))
		select {
		case <-ctx.Done():
			return 0, ctx.Err()
		case <-time.After(time.Second):
			return number, outcome
		}
	})
}

func wantLoad(t *testing.T, cache *Cache[string, int], key string, number int, outcome error) {
	t.Helper()
	if got, err := cache.Get(t.Context(), key); got != number || !errors.Is(err, outcome) {
		t.Errorf("got load %d and %v, want load %d and %v", got, err, number, outcome)
	}
}

func TestCallersShareOneLoadPerKey(t *testing.T) {
	for _, outcome := range []error{nil, errLoad} {
		synctest.Test(t, func(t *testing.T) {
			cache := counting(outcome)
			var callers sync.WaitGroup
			for range 100 {
				callers.Go(func() { wantLoad(t, cache, "a", 1, outcome) })
			}
			callers.Wait()
			wantLoad(t, cache, "b", 2, outcome)
		})
	}
}

func TestWhatIsLoadedAgain(t *testing.T) {
	const never = time.Duration(-1)
	for name, test := range map[string]struct {
		outcome       error
		age, expireAt time.Duration
		want          int
	}{
		"an old value":         {nil, time.Hour, never, 1},
		"a fresh failure":      {errLoad, failureLife - 1, never, 1},
		"an old failure":       {errLoad, failureLife, never, 2},
		"too fresh to expire":  {nil, time.Second, time.Minute, 1},
		"old enough to expire": {nil, time.Minute, time.Minute, 2},
		"expired at any age":   {errLoad, 0, 0, 2},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				cache := counting(test.outcome)
				wantLoad(t, cache, "a", 1, test.outcome)
				time.Sleep(test.age)
				if test.expireAt != never {
					cache.Expire("a", test.expireAt)
				}
				wantLoad(t, cache, "a", test.want, test.outcome)
			})
		})
	}
}

func TestLoadInFlightExpiresOnlyAtAgeZero(t *testing.T) {
	for age, want := range map[time.Duration]int{time.Nanosecond: 1, 0: 2} {
		synctest.Test(t, func(t *testing.T) {
			cache := counting(nil)
			var first sync.WaitGroup
			first.Go(func() { wantLoad(t, cache, "a", 1, nil) })
			time.Sleep(time.Millisecond)
			cache.Expire("a", age)
			wantLoad(t, cache, "a", want, nil)
			first.Wait()
		})
	}
}

func TestCallerThatLeavesTakesNoOtherWithIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache := counting(nil)
		leaveAfter := func(d time.Duration) {
			ctx, cancel := context.WithTimeout(t.Context(), d)
			defer cancel()
			if _, err := cache.Get(ctx, "a"); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %v", err)
			}
		}
		go leaveAfter(2 * time.Millisecond) // It loads.
		synctest.Wait()
		go leaveAfter(time.Millisecond) // It waits.
		wantLoad(t, cache, "a", 2, nil)
	})
}

func TestLoadThatPanicsIsTriedAgain(t *testing.T) {
	loads := 0
	cache := New("a number", func(context.Context, string) (int, error) {
		if loads++; loads == 1 {
			panic(errLoad)
		}
		return loads, nil
	})
	defer func() {
		if recover() == nil {
			t.Error("the panic did not reach the caller")
		}
		wantLoad(t, cache, "a", 2, nil)
	}()
	_, _ = cache.Get(t.Context(), "a")
}

func TestCallerThatLeavesIsToldWhatItWaitedFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache := counting(nil)
		var first sync.WaitGroup
		first.Go(func() { wantLoad(t, cache, "a", 1, nil) })
		synctest.Wait()
		ctx, cancel := context.WithTimeoutCause(t.Context(), time.Millisecond, errors.New("time is up"))
		defer cancel()
		if _, err := cache.Get(ctx, "a"); err == nil || err.Error() != "stopped while waiting for a number: time is up" {
			t.Errorf("got %v", err)
		}
		first.Wait()
	})
}
