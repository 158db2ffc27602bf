package review

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const pruning = aBundle + "actions: [update], before: {objects: {a: {}, b: {}}}, after: {objects: {a: {v: 1}}}"

func TestWhatIsNoPlanFails(t *testing.T) {
	plan := planOf(t, pruning)
	for input, want := range map[string]string{
		" \n":                      "is empty",
		"PK\x03\x04\xff":           "is a saved plan itself",
		plan[:len(plan)-9]:         "ends too soon",
		plan + plan:                "more than one value",
		"Plan: hush":               "is not JSON",
		"{\"a\": \"\xe9\"}":        "neither UTF-8",
		`["hush"]`:                 "is JSON, but no plan",
		`null`:                     "no plan",
		`{"format_version":"1.0"}`: "is a state",
		`{"version":4}`:            "is a state",

		`{"@level":"info"}` + "\n" + `{"@level":"info"}`:              `the log of "plan -json"`,
		`{"format_version":"1.2","planned_values":{},"errored":true}`: "the plan has errors",
		`{"format_version":"2.0","resource_changes":{}}`:              "has format 2.0",
	} {
		stdout, stderr, status := reviewed(input, "--fail-on", "delete")
		if status != exitFailure || stdout != "" || !strings.Contains(stderr, want) || strings.Contains(stderr, "hush") {
			t.Errorf("%q gave %d, %q and %q, want %q", input, status, stdout, stderr, want)
		}
	}
}

func TestArguments(t *testing.T) {
	for _, test := range []struct {
		args, want string
		status     int
	}{
		{"-", "", exitOK},
		{"--fail-on replace,unknown", "", exitOK},
		{"--fail-on replace,delete", "Stopped by --fail-on: 1 to delete.", exitGate},
		{"--fail-on update --fail-on create", "Stopped by --fail-on: 1 to update.", exitGate},
		{"--fail-on delete --json", "", exitGate},
		{"--fail-on delete --limit 1", "Stopped", exitGate},
		{"--fail-on destroy", `Error: --fail-on names "destroy"`, exitFailure},
		{"--fail-on=", "Error: --fail-on names no action", exitFailure},
		{"--limit -1", "Error: --limit is negative", exitFailure},
		{"a b", "Error: review reads one plan", exitFailure},
		{"missing.json", "Error: open missing.json", exitFailure},
	} {
		_, stderr, status := reviewed(planOf(t, pruning), strings.Fields(test.args)...)
		if status != test.status || !strings.HasPrefix(stderr, test.want) || test.want == "" && stderr != "" {
			t.Errorf("%q gave %d and %q, want %d and %q", test.args, status, stderr, test.status, test.want)
		}
	}
}

func TestFilesAsWindowsSavesThem(t *testing.T) {
	plan := planOf(t, pruning) + "\r\n"
	want, _, _ := reviewed(planOf(t, pruning))
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plan)
	for _, saved := range []string{plan, "\ufeff" + plan, wide} {
		path := filepath.Join(t.TempDir(), "plan.json")
		if err := os.WriteFile(path, []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, stderr, status := reviewed("", path); got != want || status != exitOK {
			t.Errorf("%q gave %q and %q", saved[:4], got, stderr)
		}
	}
}

func TestADeferredChangeIsUnknown(t *testing.T) {
	const plan = `{"format_version": "1.2", "planned_values": {}, "complete": false, "deferred_changes": [
		{"resource_change": {"address": "kubernetes_manifest.it[*]", "type": "kubernetes_manifest"}}]}`
	got, _, status := reviewed(plan, "--fail-on", "unknown")
	if status != exitGate || !strings.Contains(got, "it[*]  deferred") || !strings.Contains(got, "is partial") {
		t.Errorf("got %d and\n%s", status, got)
	}
}
