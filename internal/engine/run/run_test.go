package run

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

func secretRef(name string) kinds.Ref { return kinds.RefOf(secretNamed(name, 0)) }

func TestAwaitEndsWithTheStepOrWithTheNews(t *testing.T) {
	for name, c := range map[string]struct {
		// others are planned half a second apart, the awaited one after them if it comes.
		others int
		comes  bool
		want   time.Duration
	}{
		"a step that comes at once":     {0, true, 0},
		"a step after many others":      {10, true, 5 * time.Second},
		"no step in a run that is idle": {0, false, lull},
		"no step in a run that goes on": {10, false, 4500*time.Millisecond + lull},
	} {
		synctest.Test(t, func(t *testing.T) {
			var r Run
			go func() {
				for i := range c.others {
					r.Record(secretRef(fmt.Sprint(i)), Step{Action: policy.None})
					time.Sleep(500 * time.Millisecond)
				}
				if c.comes {
					r.Record(secretRef("it"), Step{Action: policy.Delete})
				}
			}()
			started := time.Now()
			came := r.Await(t.Context(), func() bool { return r.Steps(secretRef("it").Identity()).Deleted() })
			if waited := time.Since(started); came != c.comes || waited != c.want {
				t.Errorf("%s: got %t after %s", name, came, waited)
			}
		})
	}
}

func TestAwaitOutlastsASlowCallButNotAWaitingOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r Run
		await := func(name string) bool {
			ctx, done := r.Working(t.Context())
			defer done()
			return r.Await(ctx, func() bool { return r.Steps(secretRef(name).Identity()).Deleted() })
		}
		_, done := r.Working(t.Context())
		go func() {
			time.Sleep(time.Minute)
			r.Record(secretRef("late"), Step{Action: policy.Delete})
			done()
		}()
		go await("other")
		if !await("late") {
			t.Error("the wait ended while a call was at work")
		}
		started := time.Now()
		if came, waited := await("never"), time.Since(started); came || waited > 2*lull {
			t.Errorf("beside another wait, got %t after %s", came, waited)
		}
		time.Sleep(2 * lull)
	})
}

func TestAMoveNeedsTwoResourcesThatOwnTheWholeObject(t *testing.T) {
	gives, takes := Step{Action: policy.Delete}, Step{Action: policy.Create}
	for name, c := range map[string]struct {
		steps Steps
		want  bool
	}{
		"the giver first":      {Steps{gives, takes}, true},
		"the taker first":      {Steps{takes, {Action: policy.Undecided}, gives}, true},
		"a replacement":        {Steps{{Action: policy.Delete, MakesWay: true}, takes}, false},
		"a patch that goes on": {Steps{gives, {Action: policy.None, Patch: true}}, false},
		"a patch that ends":    {Steps{{Action: policy.Delete, Patch: true}, takes}, false},
	} {
		if _, _, got := c.steps.Move(); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

// BenchmarkCreatesOfUnknownNames gives the time for each create, which must not grow with their number.
func BenchmarkCreatesOfUnknownNames(b *testing.B) {
	for _, creates := range []int{300, 3000} {
		b.Run(fmt.Sprint(creates), func(b *testing.B) {
			for b.Loop() {
				var h Handovers
				for i := range creates {
					manifest := secretNamed(tree.Unknown{}, i)
					h.Plan(manifest)
					h.Alike(PatternOf(manifest), true)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*creates), "µs/create")
		})
	}
}
