package faults

import (
	"net/http"
	"testing"

	"terraform-provider-kubernetes/internal/test/acceptance"
	"terraform-provider-kubernetes/internal/test/faultproxy"
)

// TestHookFaults strikes each event of a bundle with hooks and waves at each of its writes and waits.
// The same apply or the next must finish that event, in its order.
func TestHookFaults(t *testing.T) {
	t.Parallel()
	for name, suffer := range map[string]func(*hookScene, bundleEvent){
		"Ctrl-C before a write": func(s *hookScene, e bundleEvent) { s.pressCtrlC(e, faultproxy.Stall) },
		"Ctrl-C after a write":  func(s *hookScene, e bundleEvent) { s.pressCtrlC(e, faultproxy.Afterwards(faultproxy.Stall)) },
		"lost answer":           (*hookScene).loseAnswer,
		"lost, then refused":    (*hookScene).loseAnswerAndRefuse,
		"timeout":               (*hookScene).timeOut,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if name != "Ctrl-C after a write" {
				acceptance.NeedTime(t)
			}
			s := newHookScene(t)
			for _, event := range bundleEvents {
				s.begin(event)
				suffer(s, event)
				s.finish(event)
			}
		})
	}
}

func (s *hookScene) pressCtrlC(e bundleEvent, hold faultproxy.Fault) {
	s.strike(e, hold, faultproxy.Stall)
	run := s.Start(e.command, "-auto-approve")
	hasStruck := s.Eventually(func() bool { return len(s.spared()) == 0 })
	run.Interrupt()
	if result := run.Wait(); !hasStruck || result.Code != acceptance.ExitError {
		s.t.Fatalf("the interrupted %s spared %v, and ended with status %d:\n%s", e.name, s.spared(), result.Code, result.Stderr)
	}
}

func (s *hookScene) loseAnswer(e bundleEvent) {
	s.strike(e, faultproxy.Afterwards(faultproxy.Abort), nil)
	s.Succeed(e.command, "-auto-approve")
}

// loseAnswerAndRefuse leaves the provider no way to find out what became of its write.
func (s *hookScene) loseAnswerAndRefuse(e bundleEvent) {
	s.strike(e, faultproxy.Afterwards(faultproxy.Abort), faultproxy.Status(http.StatusBadRequest))
	s.Fail(e.command, "-auto-approve")
}

func (s *hookScene) timeOut(e bundleEvent) {
	// Within this time all bundles must get to their points on a busy machine. A destroy takes it from state.
	s.Var("timeout", "45s")
	s.strike(e, faultproxy.Afterwards(faultproxy.Stall), faultproxy.Stall)
	s.Fail(e.command, "-auto-approve")
}
