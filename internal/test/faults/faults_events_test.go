package faults

import (
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-kubernetes/internal/test/acceptance"
	"terraform-provider-kubernetes/internal/test/faultproxy"
)

var oneConfigMap = map[string]string{"it": ""}

func interruptions(t *testing.T, table *faultTable) {
	table.atEachPhaseOfEachCLI(t, func(s *faultScene, p runPhase) {
		s.approach(p, oneConfigMap)
		var held atomic.Bool
		hold := faultproxy.Doing(func() { held.Store(true) }, faultproxy.Stall)
		if !p.waits {
			hold = faultproxy.Afterwards(hold)
		}
		injection := s.inject("Ctrl-C", p.name, s.rule(p, "it", 0, hold))
		s.interruptAt(p, held.Load)
		// A provider that sat out the stall would have gone on to ask again.
		if injection.Hits() != 1 {
			s.t.Errorf("%d requests followed Ctrl-C", injection.Hits()-1)
		}
		s.heal()
		s.survive()
	})
}

func (s *faultScene) interruptAt(p runPhase, ready func() bool) {
	if p.applying {
		s.interrupt(ready, "apply", "-auto-approve")
	} else {
		// While the apply command plans, it does not pass Ctrl-C on to providers.
		s.interrupt(ready, "plan")
	}
}

// deadConnection needs a scene to itself, as its fault strikes every request in flight.
func deadConnection(t *testing.T, table *faultTable) {
	acceptance.NeedTime(t)
	table.atEachPhase(t, acceptance.Terraform, func(s *faultScene, p runPhase) {
		s.approach(p, oneConfigMap)
		s.inject("silently dead connection", p.name, s.rule(p, "it", 1, faultproxy.ForgetConnection))
		s.survive()
	})
}

// restarts take turns on a cluster of their own.
func restarts(t *testing.T, table *faultTable) {
	acceptance.NeedTime(t)
	cluster := acceptance.FreshCluster(t)
	for _, p := range runPhases {
		t.Run(p.name, func(t *testing.T) { restartAt(table.scene(t, acceptance.Terraform, cluster), p) })
	}
}

func restartAt(s *faultScene, p runPhase) {
	// A plan sits out half a minute, less than a restart may take on a loaded machine.
	const shortOutage = 20 * time.Second
	s.approach(p, oneConfigMap)
	outage := make(chan time.Duration, 1)
	crash := faultproxy.Doing(func() {
		s.Cluster.StopAPIServer()
		go func(stopped time.Time) {
			if err := s.Cluster.StartAPIServer(s.t.Context()); err != nil {
				s.t.Error(err)
			}
			outage <- time.Since(stopped)
		}(time.Now())
	}, faultproxy.ResetConnection)
	if !p.waits {
		crash = faultproxy.Afterwards(crash)
	}
	injection := s.inject("API server restart", p.name, s.rule(p, "it", 1, crash))
	result := s.Try("apply", "-auto-approve")
	if injection.Hits() == 0 {
		s.t.Fatalf("the apply did not get as far as the restart:\n%s", result.Stderr)
	}
	lasted := <-outage
	s.audit()
	switch {
	case result.Code == acceptance.ExitOK:
		s.NoChanges()
	case p.applying || lasted < shortOutage:
		s.t.Fatalf("the apply did not outlast an outage of %s:\n%s", lasted, result.Stderr)
	default:
		s.survive()
	}
}
