package faults

import (
	"net/http"
	"testing"

	"terraform-provider-kubernetes/internal/test/acceptance"
	"terraform-provider-kubernetes/internal/test/faultproxy"
)

// TestFaults proves of each fault that it struck, that state lost no object to
// it, and that the same run or the next converges. With -v it prints the table.
func TestFaults(t *testing.T) {
	t.Parallel()
	table := &faultTable{outcomes: map[string]map[string]string{}}
	t.Cleanup(func() { t.Logf("\n%s", table) })
	for name, test := range map[string]func(*testing.T, *faultTable){
		"passing":                    passingFaults,
		"lasting":                    lastingFaults,
		"dead connection":            deadConnection,
		"hung login":                 hungLogin,
		"first contact":              faultsAtFirstContact,
		"false absence":              falseAbsence,
		"unlisted namespace":         unlistedNamespace,
		"dead group":                 deadGroup,
		"lost create":                lostCreate,
		"create cut short":           createCutShort,
		"namesake without refresh":   namesakeWithoutRefresh,
		"create under admission":     lostCreateUnderAdmission,
		"update cut short":           updateCutShort,
		"update out of time":         updateOutOfTime,
		"moved secret cut short":     movedSecretCutShort,
		"write-only cut short":       writeOnlyCutShort,
		"lost transfer":              lostTransfer,
		"write-only without refresh": writeOnlyWithoutRefresh,
		"lost, then refused":         lostThenRefused,
		"insertion cut short":        insertionCutShort,
		"rename cut short":           renameCutShort,
		"Ctrl-C":                     interruptions,
		"expired credential":         expiredCredential,
		"restart":                    restarts,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, table)
		})
	}
}

// An objectFault strikes the requests for the ConfigMap of one name.
type objectFault struct {
	name, title string
	fault       faultproxy.Fault
	// times is how often it strikes, if it passes.
	times int
	// says is a pattern for the error, if it lasts.
	says string
	// suits picks the phases where it makes sense. Nil picks all.
	suits func(runPhase) bool
}

func suiting(p runPhase, faults []objectFault) (suited []objectFault) {
	for _, f := range faults {
		if f.suits == nil || f.suits(p) {
			suited = append(suited, f)
		}
	}
	return suited
}

func inWait(p runPhase) bool    { return p.waits }
func notInWait(p runPhase) bool { return !p.waits }
func inWrite(p runPhase) bool   { return p.applying && !p.waits }
func notInPlan(p runPhase) bool { return p.name != "plan" }

var passing = []objectFault{
	{name: "throttled", title: "429", times: 3, fault: faultproxy.Status(http.StatusTooManyRequests)},
	{name: "put-off", title: "429 with Retry-After", times: 3, fault: faultproxy.RetryAfter(1, faultproxy.Page(http.StatusTooManyRequests))},
	{name: "failed", title: "500", times: 3, fault: faultproxy.Status(http.StatusInternalServerError)},
	{name: "bad-gateway", title: "502 from a gateway", times: 3, fault: faultproxy.Page(http.StatusBadGateway)},
	{name: "unavailable", title: "503", times: 3, fault: faultproxy.Status(http.StatusServiceUnavailable)},
	{name: "reset", title: "reset connection", times: 3, fault: faultproxy.ResetConnection},
	{name: "stalled", title: "stalled response", times: 1, fault: faultproxy.Stall},
	{name: "stalled-body", title: "stalled body", times: 1, fault: faultproxy.AfterHeaders(faultproxy.Stall)},
	{name: "cut-off", title: "body cut off", times: 3, fault: faultproxy.AfterHeaders(faultproxy.Abort)},
	{name: "halved", title: "half a body, ended cleanly", times: 1, fault: faultproxy.Halve, suits: notInWait},
	{name: "expired", title: "expired watch", times: 2, fault: faultproxy.ExpireWatch, suits: inWait},
	{name: "lost", title: "write done, response lost", times: 1, fault: faultproxy.Afterwards(faultproxy.Abort), suits: inWrite},
	{name: "lost-stalled", title: "write done, response stalled", times: 1, fault: faultproxy.Afterwards(faultproxy.Stall), suits: inWrite},
	{
		name: "lost-late", title: "write done, 504 with Retry-After", times: 1, suits: inWrite,
		fault: faultproxy.Afterwards(faultproxy.RetryAfter(1, faultproxy.Page(http.StatusGatewayTimeout))),
	},
}

func passingFaults(t *testing.T, table *faultTable) {
	table.atEachPhaseOfEachCLI(t, func(s *faultScene, p runPhase) {
		resources := map[string]string{}
		for _, f := range suiting(p, passing) {
			// A reset would put an early end to the others' stalls.
			resources[f.name] = "depends_on = [kubernetes_manifest.reset]"
		}
		resources["reset"] = ""
		s.approach(p, resources)
		for _, f := range suiting(p, passing) {
			s.inject(f.title, p.name, s.rule(p, f.name, f.times, f.fault))
		}
		if !p.waits {
			s.failOnce(p, "failed discovery", "/api/v1")
			s.failOnce(p, "failed OpenAPI", "/openapi/v3/api/v1")
		}
		s.survive()
	})
}

// failOnce breaks a document that each provider process fetches once.
func (s *faultScene) failOnce(p runPhase, title, path string) {
	rule := faultproxy.Rule{When: faultproxy.Path(path), Times: 1, Fault: faultproxy.Status(http.StatusServiceUnavailable)}
	if p.applying {
		rule.Skip = 1
	}
	s.inject(title, p.name, rule)
}

var lasting = []objectFault{
	{name: "throttled", title: "429", says: `after \d+ tries: Too Many Requests`, fault: faultproxy.Status(http.StatusTooManyRequests)},
	{name: "unavailable", title: "503", says: `after \d+ tries: Service Unavailable`, fault: faultproxy.Status(http.StatusServiceUnavailable)},
	{name: "broken", title: "broken stream", says: `after \d+ tries: .*stream error`, fault: faultproxy.Abort},
	{name: "stalled", title: "stall", says: `did not answer in time`, fault: faultproxy.Stall},
	{name: "lost", title: "loss of responses", says: `after \d+ tries`, fault: faultproxy.Afterwards(faultproxy.Abort), suits: inWrite},
	{name: "unknown", title: "401", says: `did not accept the bearer token when asked to \w+ ConfigMap`, fault: faultproxy.Status(http.StatusUnauthorized)},
	// A plan only warns of a dry run that is refused.
	{
		name: "barred", title: "403 from a gateway", says: `answered 403 Forbidden when asked to \w+ ConfigMap \S+ with the bearer token`,
		fault: faultproxy.Page(http.StatusForbidden), suits: notInPlan,
	},
	{name: "misrouted", title: "404 from a gateway", says: `without saying that the object is missing`, fault: faultproxy.Page(http.StatusNotFound)},
}

func lastingFaults(t *testing.T, table *faultTable) {
	acceptance.NeedTime(t)
	table.atEachPhase(t, acceptance.Terraform, func(s *faultScene, p runPhase) {
		resources := map[string]string{}
		for _, f := range suiting(p, lasting) {
			resources[f.name] = "timeouts {\n create = \"20s\"\n update = \"20s\"\n delete = \"20s\"\n}"
		}
		s.approach(p, resources)
		for _, f := range suiting(p, lasting) {
			s.inject("lasting "+f.title, p.name, s.rule(p, f.name, 0, f.fault))
		}
		result := s.suffer()
		for _, f := range suiting(p, lasting) {
			acceptance.WantError(s.t, result, f.name, f.says)
		}
		s.heal()
		s.survive()
	})
}
