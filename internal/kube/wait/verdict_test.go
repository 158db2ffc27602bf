package wait

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/yaml"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
)

// fixtures returns the objects of the files in testdata that match a pattern, by name.
func fixtures(t *testing.T, pattern string) tree.Object {
	t.Helper()
	files, err := filepath.Glob("testdata/" + pattern)
	must(t, err)
	all := tree.Object{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		must(t, err)
		var objects tree.Object
		must(t, yaml.Unmarshal(text, &objects))
		maps.Copy(all, objects)
	}
	return all
}

func fixture(t *testing.T, name string) tree.Object {
	t.Helper()
	object, found := fixtures(t, "*.yaml")[name].(tree.Object)
	if !found {
		t.Fatalf("no fixture is named %q", name)
	}
	return object
}

// verdictOn returns what a fixture lacks, or its failure after "fails: ".
func verdictOn(t *testing.T, name string, request Request) string {
	t.Helper()
	lacks, err := request.verdict(fixture(t, name))
	if err != nil {
		// The remedy is left out.
		what, _, _ := strings.Cut(err.Error(), ". ")
		return "fails: " + what
	}
	return lacks
}

// expectSeen checks, by fixture, what is seen in place of the one thing awaited.
func expectSeen(t *testing.T, request Request, awaited string, byFixture map[string]string) {
	t.Helper()
	for name, want := range byFixture {
		t.Run(name, func(t *testing.T) {
			if want != "" && !strings.HasPrefix(want, "fails: ") {
				want = awaited + " (" + want + ")"
			}
			if got := verdictOn(t, name, request); got != want {
				t.Errorf("got  %q\nwant %q", got, want)
			}
		})
	}
}

func closedObject(fields map[string]*openapi.Schema) *openapi.Schema {
	return &openapi.Schema{Type: openapi.Object, Fields: fields}
}

var widgetSchema = closedObject(map[string]*openapi.Schema{
	"spec":   {Type: openapi.Object, Open: true},
	"status": closedObject(map[string]*openapi.Schema{"url": {Type: openapi.String}, "conditions": {Type: openapi.List}}),
})

const pastDeadline = "fails: the rollout has exceeded its progress deadline (ProgressDeadlineExceeded: web-1 has timed out)"

func TestReadinessOfBuiltInKinds(t *testing.T) {
	expectSeen(t, Request{Spec: Spec{Ready: true}}, "it to be ready", map[string]string{
		"config map":               "",
		"config map being deleted": "it is being deleted",
		"secret":                   "",
		"empty token secret":       "it lacks a token from the token controller",
		"unbound claim":            "PVC is not Bound. phase: Pending",

		"new deployment":                  "its controller has not seen it yet",
		"deployment of an old generation": "its status is of generation 1, not yet of 2",
		"unavailable deployment":          "Available: 0/2",
		"available deployment":            "",
		"deployment past its deadline":    pastDeadline,
		"stateful set scaling down":       "old pods still to stop: 1",
		"unready on-delete stateful set":  "1 of 3 pods ready",
		"on-delete daemon set":            "",

		"running job":                 "the Job is not complete: 1 active, 0 succeeded, 2 failed",
		"suspended job":               "the Job is suspended",
		"complete job":                "",
		"job being cleaned up":        "",
		"server pod that was stopped": "it is being deleted",
		"failed job":                  "fails: the Job has failed (BackoffLimitExceeded: too many tries)",

		"ready pod":             "",
		"succeeded pod":         "",
		"failed pod":            "fails: the Pod has failed (container web exited with code 2: Error)",
		"crashing pod":          "Running: container web is waiting: CrashLoopBackOff (exited with code 137: OOMKilled)",
		"pod failing its probe": "Running: container web is running but not ready",
		"pod stuck in init":     "Pending: container setup is waiting: ImagePullBackOff",
		"unschedulable pod":     "Pending: Unschedulable: no room",

		"cluster service":             "",
		"pending load balancer":       "status.loadBalancer.ingress has no address",
		"load balancer":               "",
		"pending ingress":             "status.loadBalancer.ingress has no address",
		"ingress":                     "",
		"unavailable api service":     "Available is False: MissingEndpoints",
		"available api service":       "",
		"definition with taken names": "fails: its controller has given up (widgets is in use)",
	})
}

func TestReadinessOfCustomResources(t *testing.T) {
	expectSeen(t, Request{Spec: Spec{Ready: true}, Schema: widgetSchema}, "it to be ready", map[string]string{
		"new widget":                         "it reports no conditions",
		"ready widget":                       "",
		"unready widget":                     "Ready is False: NoLicence: key abc is unknown",
		"widget of an old generation":        "its status is of generation 1, not yet of 2",
		"widget with an old condition":       "Ready is of generation 1, not yet of 2",
		"widget with its generation as text": "",
		"widget with default conditions":     "Accepted is Unknown: Pending",
		"reconciling widget":                 "Reconciling is True: upgrading",
		"stalled widget":                     "fails: its controller has given up (Stalled is True: NotFound: no such chart)",
		"widget changed after stalling":      "Stalled is of generation 1, not yet of 2",
	})
}

func TestCompleted(t *testing.T) {
	expectSeen(t, Request{Spec: Spec{Completed: true}}, "it to complete", map[string]string{
		"running job":          "the Job is not complete: 1 active, 0 succeeded, 2 failed",
		"job being cleaned up": "",
		"failed job":           "fails: the Job has failed (BackoffLimitExceeded: too many tries)",
		"crashing pod":         "Running: container web is waiting: CrashLoopBackOff (exited with code 137: OOMKilled)",
		"succeeded pod":        "",
		"new deployment":       "",
		"degraded rollout":     "",
	})
	if verdictOn(t, "ready pod", Request{Spec: Spec{Completed: true}}) == "" {
		t.Error("a pod that still runs has completed")
	}
}

func TestOnlyJobsAndPodsHaveFailed(t *testing.T) {
	for name, object := range fixtures(t, "*.yaml") {
		if got := HasFailed(object.(tree.Object)); got != (name == "failed job" || name == "failed pod") {
			t.Errorf("HasFailed(%s) = %t", name, got)
		}
	}
}

func TestCustomResourceWithoutConditionsInItsSchemaIsReady(t *testing.T) {
	expectSeen(t, Request{Spec: Spec{Ready: true}}, "it to be ready", map[string]string{"new widget": ""})
}

func TestUnconventionalStatusSaysToWaitForFields(t *testing.T) {
	_, err := Request{Spec: Spec{Ready: true}}.verdict(fixture(t, "widget with a map of conditions"))
	if err == nil || !strings.Contains(err.Error(), "Wait for fields") {
		t.Errorf("got %v", err)
	}
}

func TestRollout(t *testing.T) {
	request := Request{Spec: Spec{Rollout: true}}
	expectSeen(t, request, "the rollout to finish", map[string]string{
		"new deployment":                        "its controller has not seen it yet",
		"deployment of an old generation":       "its status is of generation 1, not yet of 2",
		"half updated deployment":               "1 of 2 pods updated",
		"paused deployment":                     "1 of 2 pods updated, and the Deployment is paused",
		"deployment with an old pod":            "old pods still to stop: 1",
		"unavailable deployment":                "0 of 2 pods available",
		"available deployment":                  "",
		"deployment past its deadline":          pastDeadline,
		"deployment changed after its deadline": "its status is of generation 1, not yet of 2",

		"stateful set between revisions":   "revision b is not yet current",
		"stateful set above its partition": "1 of 2 pods updated",
		"stateful set at its partition":    "",
		"on-delete stateful set":           "",
		"unready on-delete stateful set":   "1 of 3 pods ready",

		"new daemon set":          "its controller has not seen it yet",
		"daemon set on no node":   "",
		"half updated daemon set": "1 of 2 pods updated",
		"on-delete daemon set":    "",
	})
	expectSeen(t, request, "it to be ready", map[string]string{
		"config map":    "",
		"unbound claim": "PVC is not Bound. phase: Pending",
	})
}

func TestConditions(t *testing.T) {
	awaiting := func(condition Condition) Request { return Request{Spec: Spec{Conditions: []Condition{condition}}} }
	expectSeen(t, awaiting(Condition{Type: "Ready"}), "condition Ready to be True", map[string]string{
		"new widget":                     "it reports no conditions",
		"ready widget":                   "",
		"unready widget":                 "Ready is False: NoLicence: key abc is unknown",
		"widget of an old generation":    "its status is of generation 1, not yet of 2",
		"widget with an old condition":   "Ready is of generation 1, not yet of 2",
		"widget with default conditions": "it reports Accepted, but not Ready",
		"failed job":                     "fails: the Job has failed (BackoffLimitExceeded: too many tries)",
	})
	for name, met := range map[string]Condition{
		"unready widget": {Type: "Ready", Status: "false"},
		"failed job":     {Type: "Failed"},
		"widget with a condition ahead of its status": {Type: "Synced"},
	} {
		expectSeen(t, awaiting(met), "", map[string]string{name: ""})
	}
}

func fieldSpec(t *testing.T, path, pattern string) Spec {
	t.Helper()
	field, err := ParseField(path, pattern)
	if err != nil {
		t.Fatal(err)
	}
	return Spec{Fields: []Field{field}}
}

func TestFields(t *testing.T) {
	for _, test := range []struct{ fixture, path, pattern, want string }{
		{"config map", "data.mode", "as", ""},
		{"config map", "data.mode", "^slow$", "data.mode to match `^slow$` (it is `fast`)"},
		{"config map", "data.blank", "*", ""},
		{"config map", "data.other", "*", "data.other to be set (it is not set)"},
		{"config map", "data.other", ".*", "data.other to match `.*` (it is not set)"},
		{"available deployment", "status.readyReplicas", "^2$", ""},
		{"pending load balancer", "status.loadBalancer", "*", "status.loadBalancer to be set (it is `{}`)"},
		{"load balancer", "status.loadBalancer.ingress.0.ip", `^127\.`, ""},
		{"load balancer", "status.loadBalancer.ingress", `"ip":`, ""},
		{"ready pod", "status.containerStatuses[*].ready", "true", ""},
		{"crashing pod", "status.containerStatuses[*].ready", "true", "status.containerStatuses[*].ready to match `true` (it is `false`)"},
		{"widget of an old generation", "spec.size", "3", ""},
		{"widget of an old generation", "status.url", "*", "status.url to be set (its status is of generation 1, not yet of 2)"},
		{"widget with an old condition", "status.conditions[0].status", "*", "status.conditions[0].status to be set (Ready is of generation 1, not yet of 2)"},
	} {
		if got := verdictOn(t, test.fixture, Request{Spec: fieldSpec(t, test.path, test.pattern)}); got != test.want {
			t.Errorf("%s of %s:\ngot  %q\nwant %q", test.path, test.fixture, got, test.want)
		}
	}
}

func TestFieldThatTheSchemaLacksIsPointedOut(t *testing.T) {
	for path, seen := range map[string]string{
		"status.uri":    "the kind's schema has no such field: check the path",
		"status.url":    "it is not set",
		"spec.anything": "it is not set",
	} {
		request := Request{Spec: fieldSpec(t, path, "*"), Schema: widgetSchema}
		expectSeen(t, request, path+" to be set", map[string]string{"new widget": seen})
	}
}

func TestParseFieldRefuses(t *testing.T) {
	for _, test := range []struct{ path, pattern, want string }{
		{"status..url", "*", "not a field path"},
		{"status.url", "(", "the pattern for status.url is not valid"},
	} {
		if _, err := ParseField(test.path, test.pattern); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("ParseField(%q, %q) = %v, want %q", test.path, test.pattern, err, test.want)
		}
	}
}

func TestAllThatIsSetMustHold(t *testing.T) {
	spec := fieldSpec(t, "status.url", "^/two")
	spec.Ready, spec.Conditions = true, []Condition{{Type: "Ready"}, {Type: "Synced"}}
	want := "status.url to match `^/two` (it is `/one`) and for condition Synced to be True (it reports Ready, but not Synced)"
	if got := verdictOn(t, "ready widget", Request{Spec: spec}); got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestHiddenValuesAreNotQuoted(t *testing.T) {
	const lastApplied = `metadata.annotations["kubectl.kubernetes.io/last-applied-configuration"]`
	for _, test := range []struct {
		fixture, hidden string
		spec            Spec
		want            string
	}{
		{"secret", "data", fieldSpec(t, "data.password", "bmV3"), "data.password to match its pattern (it is (sensitive value))"},
		{"secret", "data.password", fieldSpec(t, "data", "bmV3"), "data to match its pattern (it is (sensitive value))"},
		{"secret", "data", fieldSpec(t, lastApplied, "bmV3"), lastApplied + " to match its pattern (it is (sensitive value))"},
		{"unready widget", "status.conditions", Spec{Ready: true}, "it to be ready"},
		{"stalled widget", "status", Spec{Ready: true}, "fails: its controller has given up"},
	} {
		request := Request{Spec: test.spec, Hidden: tree.Paths{tree.MustParsePath(test.hidden)}}
		if got := verdictOn(t, test.fixture, request); got != test.want {
			t.Errorf("%s of %s:\ngot  %q\nwant %q", test.hidden, test.fixture, got, test.want)
		}
	}
}
