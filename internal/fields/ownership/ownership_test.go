package ownership_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/test/schematest"
	"terraform-provider-kubernetes/internal/tree"
)

// service was applied by us, and then edited by a person and by a controller.
const service = `{apiVersion: v1, kind: Service,
  spec: {type: NodePort, sessionAffinity: None, ports: [{port: 53, protocol: UDP, name: theirs}, {port: 53, protocol: TCP, name: ours}]},
  metadata: {name: dns, labels: {note: a, shared: b}, managedFields: [
    {manager: Terraform, operation: Apply, fieldsV1: {"f:spec": {"f:ports": {'k:{"port":53,"protocol":"TCP"}': {".": {}, "f:port": {}, "f:name": {}}}}}},
    {manager: kubectl-edit, operation: Update, fieldsV1: {
      "f:metadata": {"f:labels": {".": {}, "f:note": {}, "f:shared": {}}},
      "f:spec": {"f:type": {}, "f:ports": {'k:{"port":53,"protocol":"UDP"}': {".": {}, "f:port": {}, "f:protocol": {}, "f:name": {}}}}}},
    {manager: operator, operation: Apply, fieldsV1: {"f:metadata": {"f:labels": {"f:shared": {}}}}}]}}`

var roles = ownership.Roles{Manager: "Terraform"}

func document(t *testing.T, yaml string) ownership.Document {
	t.Helper()
	return ownership.Document{Root: schematest.Object(t, yaml), Schema: schematest.Schema(t, "v1", "Service")}
}

func TestFieldsAndPathsTranslateBothWays(t *testing.T) {
	live, declared := document(t, service), document(t, `{spec: {ports: [{port: 53, name: ours}]}}`)
	field := declared.Field(tree.MustParsePath("spec.ports[0].name"))
	if path, found := live.Locate(field); !found || path.String() != "spec.ports[1].name" {
		t.Errorf("%v is at %v, %v", field, path, found)
	}
	if !ownership.LedgerOf(live.Root).Held(roles.Ours).Has(field) {
		t.Errorf("%v is not the field that the server records", field)
	}
}

func TestManualEditsAreUndeclaredAndOnlyPeoples(t *testing.T) {
	survey := ownership.Survey{
		Live: document(t, service), Declared: document(t, `{spec: {type: ClusterIP, ports: [{port: 53}]}}`),
		Roles: roles, Spared: func(tree.Path) bool { return false },
	}
	edits := survey.ManualEdits()
	if got := survey.Live.Outermost(edits["kubectl-edit"]).String(); len(edits) != 1 || got != "metadata.labels.note, spec.ports[0]" {
		t.Errorf("got %s in %v", got, edits)
	}
}

func TestTransferTakesOnlyFromThoseWhoYield(t *testing.T) {
	live := document(t, service)
	claimed := fieldpath.NewSet(live.Field(tree.At("metadata", "labels", "shared")))
	released := fieldpath.NewSet(live.Field(tree.At("spec", "type")))
	ledger, err := ownership.LedgerOf(live.Root).After(ownership.Transfer{Claimed: claimed, Released: released}, roles)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, entry := range ledger {
		got = append(got, fmt.Sprint(entry.Manager(), ": ", live.Leaves(entry.Fields())))
	}
	want := []string{
		"Terraform: metadata.labels.shared, spec.ports[1].name",
		"kubectl-edit: metadata.labels.note, spec.ports[0].name",
		"operator: metadata.labels.shared",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestDroppedItemTakesAllAlongAndDroppedMapOnlyWhatWasDeclared(t *testing.T) {
	live := document(t, service)
	before := document(t, `{metadata: {labels: {shared: b}}, spec: {ports: [{port: 53, protocol: UDP}]}}`)
	dropped := ownership.Dropped(ownership.LedgerOf(live.Root).Held(roles.Yields), before, document(t, `{metadata: {}, spec: {ports: []}}`), false)
	if got := live.Leaves(dropped).String(); got != "metadata.labels.shared, spec.ports[0].name" {
		t.Errorf("got %s", got)
	}
}

func TestWritten(t *testing.T) {
	recorded := strings.Replace(service, "name: dns,", `name: dns, annotations: {kubectl.kubernetes.io/last-applied-configuration:
	  '{"apiVersion":"v1","kind":"Service","metadata":{"annotations":{},"name":"dns"},"spec":{"type":"NodePort"}}'},`, 1)
	for name, c := range map[string]struct{ live, want string }{
		"from the annotation": {recorded, `{apiVersion: v1, kind: Service, metadata: {name: dns}, spec: {type: NodePort}}`},
		"from the authors' fields": {strings.Replace(service, "manager: kubectl-edit", "manager: kubelet", 1),
			`{apiVersion: v1, kind: Service, metadata: {name: dns}, spec: {ports: [{port: 53, name: ours}]}}`},
	} {
		if diff := cmp.Diff(schematest.Object(t, c.want), document(t, c.live).Written(nil)); diff != "" {
			t.Errorf("%s: -want +got:\n%s", name, diff)
		}
	}
}

func TestEveryVersionOfTheHelmProviderIsAnAuthor(t *testing.T) {
	live := schematest.Object(t, `{metadata: {managedFields: [
	  {manager: terraform-provider-helm_v2.9.0_x5, operation: Update, fieldsV1: {"f:spec": {"f:type": {}, "f:selector": {}}}},
	  {manager: terraform-provider-helm_v2.17.0_x5, operation: Update, fieldsV1: {"f:spec": {"f:sessionAffinity": {}}}},
	  {manager: operator, operation: Update, fieldsV1: {"f:spec": {"f:loadBalancerClass": {}}}}]}}`)
	if diff := cmp.Diff([]string{"terraform-provider-helm_v2.17.0_x5", "terraform-provider-helm_v2.9.0_x5"}, ownership.Authors(live)); diff != "" {
		t.Error(diff)
	}
}

func TestWhoHoldsMostIsAnAuthorUnlessTheMakerIsKnown(t *testing.T) {
	for other, want := range map[string]string{
		"helm, operation: Update":               "helm",
		"Terraform, operation: Apply":           "Terraform",
		"kubectl-create, operation: Update":     "kubectl-create",
		"kubectl, operation: Apply":             "kubectl",
		"kubectl-patch, operation: Update":      "kubectl-patch largest",
		"before-first-apply, operation: Update": "before-first-apply largest",
		"operator, operation: Update":           "largest",
	} {
		live := schematest.Object(t, `{metadata: {managedFields: [{manager: `+other+`, fieldsV1: {"f:type": {}}},
		  {manager: largest, operation: Update, fieldsV1: {"f:data": {"f:a": {}, "f:b": {}}}}]}}`)
		if got := strings.Join(ownership.Authors(live), " "); got != want {
			t.Errorf("beside %s: got %s", other, got)
		}
	}
}

func TestWhoYields(t *testing.T) {
	for _, c := range []struct {
		manager, subresource string
		want                 bool
	}{
		{"kubectl-edit", "", true},
		{"kubectl", "scale", true},
		{"kubectl.exe", "scale", true},
		{"kubectl-patch", "status", false},
		{"kubectl", "approval", false},
		{"kube-controller-manager", "scale", false},
	} {
		if got := roles.Yields(ownership.Entry{"manager": c.manager, "operation": "Update", "subresource": c.subresource}); got != c.want {
			t.Errorf("%s on %q: got %t", c.manager, c.subresource, got)
		}
	}
}
