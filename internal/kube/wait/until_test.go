package wait

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/test/faultproxy"
	"terraform-provider-kubernetes/internal/tree"
)

func stateOf(live tree.Object) string { return tree.Text(live, "data", "state") }

func isDone(live tree.Object) (string, error) {
	if stateOf(live) == "done" {
		return "", nil
	}
	return "the end of " + stateOf(live), nil
}

func isGone(live tree.Object) (string, error) {
	if live == nil {
		return "", nil
	}
	return "it to go", nil
}

func within(t *testing.T, limit time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	t.Cleanup(cancel)
	return ctx
}

func TestUntilMakesNoRequestIfTheCheckPasses(t *testing.T) {
	// Any request through this handle would panic.
	if _, err := Until(t.Context(), cluster.Object{}, nil, isGone); err != nil {
		t.Error(err)
	}
}

func TestUntilFollowsOneWatchAndLogsWhatChanges(t *testing.T) {
	t.Parallel()
	it := newConfigMap(t)
	var requests atomic.Int32
	object := handle(t, it.Ref, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		requests.Add(1)
		next.ServeHTTP(w, r)
	})
	var lines []string
	ctx, _ := report.Start(within(t, time.Minute), func(line string) { lines = append(lines, line) })
	live := it.set("one")
	it.set("two")
	it.set("done")

	last, err := Until(ctx, object, live, isDone)
	if err != nil || stateOf(last) != "done" || requests.Load() != 1 {
		t.Errorf("got state %q and %v after %d requests", stateOf(last), err, requests.Load())
	}
	if diff := cmp.Diff([]string{"Waiting for the end of one", "Waiting for the end of two"}, lines); diff != "" {
		t.Error(diff)
	}
}

var faults = map[string]faultproxy.Fault{
	"401":   faultproxy.Page(http.StatusUnauthorized),
	"403":   faultproxy.Page(http.StatusForbidden),
	"404":   faultproxy.Page(http.StatusNotFound),
	"429":   faultproxy.Page(http.StatusTooManyRequests),
	"500":   faultproxy.Page(http.StatusInternalServerError),
	"503":   faultproxy.Page(http.StatusServiceUnavailable),
	"reset": faultproxy.ResetConnection,
}

var watchFaults = map[string]faultproxy.Fault{
	"expired":   faultproxy.ExpireWatch,
	"no answer": faultproxy.Stall,
	"stalled":   faultproxy.AfterHeaders(faultproxy.Stall),
	"forbidden": faultproxy.Page(http.StatusForbidden),
}

func TestUntilOutlastsFailingRequests(t *testing.T) {
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			it := newConfigMap(t)
			var gets atomic.Int32
			object := handle(t, it.Ref, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				if isWatch(r) || gets.Add(1) <= 4 {
					fault(w, r, next)
					return
				}
				next.ServeHTTP(w, r)
			})
			live := it.set("one")
			it.set("done")
			// A fault that passed for absence would fail this wait.
			last, err := For(within(t, time.Minute), object, live, Request{Spec: fieldSpec(t, "data.state", "done")})
			if err != nil || stateOf(last) != "done" {
				t.Errorf("got state %q and %v", stateOf(last), err)
			}
		})
	}
}

func TestUntilSeesADeletionThatItsWatchMissed(t *testing.T) {
	for name, fault := range watchFaults {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			it := newConfigMap(t)
			var first sync.Once
			object := handle(t, it.Ref, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				serve := faultproxy.Pass
				first.Do(func() { it.remove(); serve = fault })
				serve(w, r, next)
			})
			if last, err := Until(within(t, 15*time.Second), object, it.set("one"), isGone); err != nil || last != nil {
				t.Errorf("got %v and %v", last, err)
			}
		})
	}
}

func TestUntilPollsWhileItsWatchIsPutOff(t *testing.T) {
	t.Parallel()
	it := newConfigMap(t)
	putOff := faultproxy.RetryAfter(3600, faults["429"])
	var watches, polls atomic.Int32
	object := handle(t, it.Ref, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if isWatch(r) {
			watches.Add(1)
			putOff(w, r, next)
			return
		}
		if polls.Add(1) == 3 {
			it.set("done")
		}
		next.ServeHTTP(w, r)
	})
	if _, err := Until(within(t, time.Minute), object, it.set("one"), isDone); err != nil || watches.Load() != 1 {
		t.Errorf("got %v after %d watches", err, watches.Load())
	}
}

func TestUntilEndsOnALastingRefusal(t *testing.T) {
	t.Parallel()
	it := newConfigMap(t)
	object := handle(t, it.Ref, faults["401"])
	last, err := Until(t.Context(), object, it.set("one"), isDone)
	if cluster.Reason(err) != cluster.Unauthorized || stateOf(last) != "one" {
		t.Errorf("got state %q and %v", stateOf(last), err)
	}
}

func TestTimeoutNamesTheLastFault(t *testing.T) {
	t.Parallel()
	it := newConfigMap(t)
	object := handle(t, it.Ref, faults["503"])
	live := it.set("one")
	last, err := Until(within(t, 3*time.Second), object, live, isDone)
	timeout, timedOut := errors.AsType[*TimeoutError](err)
	if !timedOut || timeout.Lacks != "the end of one" || cluster.Reason(timeout.fault) != cluster.Transient || stateOf(last) != "one" {
		t.Errorf("got state %q and %v", stateOf(last), err)
	}
}

func TestUntilStopsWhenCancelled(t *testing.T) {
	t.Parallel()
	it := newConfigMap(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	live := it.set("one")
	it.set("two")
	last, err := Until(ctx, it.Object, live, func(live tree.Object) (string, error) {
		if stateOf(live) == "two" {
			cancel()
		}
		return isDone(live)
	})
	if !errors.Is(err, context.Canceled) || stateOf(last) != "two" {
		t.Errorf("got state %q and %v", stateOf(last), err)
	}
}

func TestKindThatIsNotServedCountsAsAbsent(t *testing.T) {
	t.Parallel()
	object := newConfigMap(t).Object
	object.Kind.Group, object.Kind.Kind, object.Kind.Resource = "example.com", "Widget", "widgets"
	if last, err := Until(within(t, time.Minute), object, tree.Object{}, isGone); err != nil || last != nil {
		t.Errorf("got %v and %v", last, err)
	}
}

func TestVersionThatIsNotServedDoesNotCountAsAbsent(t *testing.T) {
	t.Parallel()
	it := newConfigMap(t)
	it.set("done")
	object := it.Object
	object.Kind.Version = "v1beta1"
	_, err := Until(within(t, time.Minute), object, tree.Object{}, func(live tree.Object) (string, error) {
		if live == nil {
			return "", errDeleted
		}
		return isDone(live)
	})
	must(t, err)
}

func TestForWaitsForAnObjectToAppear(t *testing.T) {
	t.Parallel()
	it := newConfigMap(t)
	object := handle(t, it.Ref, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		next.ServeHTTP(w, r)
		if !isWatch(r) {
			it.set("done")
		}
	})
	last, err := For(within(t, time.Minute), object, nil, Request{Spec: fieldSpec(t, "data.state", "done")})
	if err != nil || stateOf(last) != "done" {
		t.Errorf("got state %q and %v", stateOf(last), err)
	}
}

func TestForFailsIfItsObjectGoes(t *testing.T) {
	t.Parallel()
	it := newConfigMap(t)
	request := Request{Spec: fieldSpec(t, "data.state", "done")}
	live := it.set("one")
	it.remove()
	it.set("done")
	if _, err := For(within(t, time.Minute), it.Object, live, request); !errors.Is(err, errDeleted) {
		t.Errorf("by watch, got %v", err)
	}
	polled := handle(t, it.Ref, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if isWatch(r) {
			watchFaults["forbidden"](w, r, next)
			return
		}
		next.ServeHTTP(w, r)
	})
	if _, err := For(within(t, time.Minute), polled, live, request); !errors.Is(err, errReplaced) {
		t.Errorf("by polling, got %v", err)
	}
}

func TestHiddenValueIsKeptOutOfAnEventThatQuotesIt(t *testing.T) {
	t.Parallel()
	it := newConfigMap(t)
	live := it.set("hunter2")
	event := handle(t, kinds.Ref{APIVersion: "v1", Kind: "Event", Name: it.Ref.Name}, faultproxy.Pass)
	manifest := event.Ref.Stub()
	manifest["type"], manifest["reason"], manifest["message"] = "Warning", "BadState", "hunter2 is no state"
	manifest["involvedObject"] = tree.Object{"kind": "ConfigMap", "namespace": "default", "name": it.Ref.Name, "uid": kinds.UID(live)}
	_, err := event.Apply(t.Context(), manifest, cluster.WriteOptions{Manager: "test"})
	must(t, err)

	ctx, said := report.Start(within(t, time.Second), func(string) {})
	_, err = For(ctx, it.Object, live, Request{Spec: fieldSpec(t, "data.state", "done"), Hidden: tree.Paths{tree.At("data")}})
	if text := said.Redact(fmt.Sprint(err)); strings.Contains(text, "hunter2") || !strings.Contains(text, "BadState: "+report.Hidden) {
		t.Errorf("got %s", text)
	}
}
