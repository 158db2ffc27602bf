package wait

import (
	"maps"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/tree"
)

// requestFor asks that a fixture be ready. Under "schema" it may name the fields
// of its kind's status, which otherwise has only conditions.
func requestFor(object any) Request {
	fields, named := tree.At("schema").Get(object).(string)
	if !named {
		fields = "conditions"
	}
	return Request{Spec: Spec{Ready: true}, Schema: schemaWithStatus(strings.Fields(fields)...)}
}

// expectAsWritten checks each fixture of a file against its own "seen".
func expectAsWritten(t *testing.T, file string) {
	t.Helper()
	for name, object := range fixtures(t, file) {
		expectSeen(t, requestFor(object), "it to be ready", map[string]string{name: tree.Text(object, "seen")})
	}
}

func TestGeneralRules(t *testing.T) { expectAsWritten(t, "signs.yaml") }

func TestReadinessOfOperatorsKinds(t *testing.T) { expectAsWritten(t, "operators.yaml") }

// A row that changes no fixture's verdict is either untested or made needless by the general rules.
func TestEveryRowIsNeeded(t *testing.T) {
	objects := fixtures(t, "operators.yaml")
	// Only the verdict counts, and not its words.
	verdicts := func() map[string][2]bool {
		all := map[string][2]bool{}
		for name, object := range objects {
			lacks, err := requestFor(object).verdict(object.(tree.Object))
			all[name] = [2]bool{lacks == "", err == nil}
		}
		return all
	}
	with := verdicts()
	for kind, row := range maps.Clone(operatorRules) {
		delete(operatorRules, kind)
		if maps.Equal(with, verdicts()) {
			t.Errorf("no fixture needs the row for %v", kind)
		}
		operatorRules[kind] = row
	}
}

func TestWords(t *testing.T) {
	for want, texts := range map[string][]string{
		"broken": {
			"Failed", "UpdateFailed", "HEALTH_ERR", "DEPLOYED_NOT_READY", "NotReady", "notready", "red", "PartiallyReady",
			"ACK.Terminal", "CrashLoopBackOff", "Unable to create required cluster objects", "ACTION_REQUIRED",
		},
		"busy": {"Pending", "initializing", "ApplyingChanges", "IN_PROGRESS", "New", "ScalingUp", "Waiting for the pods to be completed"},
		"good": {"Available", "AllReplicasReady", "ACK.ResourceSynced", "ResolvedRefs", "MachinesUpToDate", "ScalingCompleted"},
		"nothing": {
			"", "Running", "Humming", "yellow", "Paused", "NoErrors", "NotDegraded", "NotScalingUp", "NotConfigured",
			"ScalingActive", "RedHat", "Terrors", "Cluster in healthy state", "準備完了",
		},
	} {
		for _, text := range texts {
			got := "nothing"
			switch {
			case isBroken(text):
				got = "broken"
			case isBusy(text):
				got = "busy"
			case isGood(text):
				got = "good"
			}
			if got != want {
				t.Errorf("%q says %s, want %s", text, got, want)
			}
		}
	}
}
