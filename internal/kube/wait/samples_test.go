package wait

import (
	"bytes"
	"flag"
	"os"
	"regexp"
	"testing"

	"k8s.io/apimachinery/pkg/util/json"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
)

var samplesFile = flag.String("samples", "../../../../shared/health/samples.jsonl", "real objects with their expected health, one on each line")

// widelyUsed matches the groups of cert-manager, Flux, Argo, Crossplane, Istio, Gateway API, Strimzi, ECK,
// KEDA, External Secrets, Cluster API, the database operators and volume snapshots.
var widelyUsed = regexp.MustCompile(`^argoproj\.io$|(cert-manager\.io|fluxcd\.io|crossplane\.io|upbound\.io|istio\.io|` +
	`gateway\.networking\.k8s\.io|strimzi\.io|elastic\.co|keda\.sh|external-secrets\.io|cluster\.x-k8s\.io|` +
	`cnpg\.io|zalan\.do|percona\.com|crunchydata\.com|mariadb\.com|mariadb\.mmontes\.io|mongodb\.com|snapshot\.storage\.k8s\.io)$`)

// A sample is an object from Argo CD's test data, with the health that its contributors expect.
type sample struct {
	Source string      `json:"source"`
	Health string      `json:"health"`
	Object tree.Object `json:"object"`
}

// A share counts how often something is so.
type share struct{ so, of int }

func (s *share) add(so bool) {
	if s.of++; so {
		s.so++
	}
}

func (s *share) expect(t *testing.T, what string, least, most float64) {
	t.Helper()
	percent := 100 * float64(s.so) / float64(s.of)
	t.Logf("%s: %d of %d (%.1f%%)", what, s.so, s.of, percent)
	if s.of == 0 || percent < least || percent > most {
		t.Errorf("%s: want from %v%% to %v%%", what, least, most)
	}
}

func TestHealthSamples(t *testing.T) {
	samples := readSamples(t)
	fields := map[string][]string{}
	for _, s := range samples {
		status, _ := s.Object["status"].(tree.Object)
		for key := range status {
			fields[kindOf(s)] = append(fields[kindOf(s)], key)
		}
	}
	var right, rightIfWidelyUsed, neverReady share
	for _, s := range samples {
		// The samples come without CRDs, so a kind's schema names the fields that any of its samples has.
		lacks, err := Request{Spec: Spec{Ready: true}, Schema: schemaWithStatus(fields[kindOf(s)]...)}.verdict(s.Object)
		ready, healthy := lacks == "" && err == nil, s.Health == "Healthy"
		right.add(ready == healthy)
		if widelyUsed.MatchString(kinds.RefOf(s.Object).GroupKind().Group) {
			rightIfWidelyUsed.add(ready == healthy)
		}
		if healthy {
			neverReady.add(!ready)
		}
		if ready != healthy {
			t.Logf("%s is %s, but lacks %q with the error %v", s.Source, s.Health, lacks, err)
		}
	}
	right.expect(t, "right", 80, 100)
	rightIfWidelyUsed.expect(t, "right for widely used operators", 90, 100)
	neverReady.expect(t, "healthy, but never ready", 0, 3)
}

func kindOf(s sample) string { return kinds.RefOf(s.Object).GroupKind().String() }

func readSamples(t *testing.T) (samples []sample) {
	t.Helper()
	text, err := os.ReadFile(*samplesFile)
	if os.IsNotExist(err) {
		t.Skipf("there is no file %s: give -samples to run them", *samplesFile)
	}
	must(t, err)
	for line := range bytes.Lines(text) {
		var s sample
		must(t, json.Unmarshal(line, &s))
		samples = append(samples, s)
	}
	return samples
}

// schemaWithStatus returns the schema of a kind whose status has these fields, and may have others.
func schemaWithStatus(fields ...string) *openapi.Schema {
	status := &openapi.Schema{Type: openapi.Object, Open: true, Fields: map[string]*openapi.Schema{}}
	for _, field := range fields {
		status.Fields[field] = nil
	}
	return closedObject(map[string]*openapi.Schema{"status": status})
}
