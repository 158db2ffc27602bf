package faults

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"terraform-provider-kubernetes/internal/test/acceptance"
	"terraform-provider-kubernetes/internal/test/faultproxy"
)

// namesakes are objects that someone else creates under a name of ours. Each differs from ours in one way.
var namesakes = map[string]struct {
	manager string
	data    map[string]string
}{
	"other-manager": {"helm", map[string]string{"text": "one", "by": "us"}},
	"other-value":   {"Terraform", map[string]string{"text": "theirs", "by": "us"}},
	"more-fields":   {"Terraform", map[string]string{"text": "one", "by": "us", "more": "theirs"}},
	"fewer-fields":  {"Terraform", map[string]string{"text": "one"}},
}

func (s *faultScene) createNamesake(name string) {
	s.write(name, namesakes[name].manager, namesakes[name].data)
}

func (s *faultScene) declare(names ...string) {
	var hcl strings.Builder
	for _, name := range names {
		hcl.WriteString(acceptance.ConfigMapHCL(name, "one"))
	}
	s.Config(hcl.String())
}

func writeOf(name string, fault faultproxy.Fault) faultproxy.Rule {
	return faultproxy.Rule{When: faultproxy.All(faultproxy.Named(name), faultproxy.IsWrite), Times: 1, Fault: fault}
}

// wantNamesakesRefused requires an apply that fails for each namesake, and leaves it as it was.
func (s *faultScene) wantNamesakesRefused() {
	s.t.Helper()
	s.foreign = slices.AppendSeq(s.foreign, maps.Keys(namesakes))
	result := s.suffer()
	for name, namesake := range namesakes {
		acceptance.WantError(s.t, result, name, "already exists")
		if got := s.Live("configmap/"+name, ".data.text"); got != namesake.data["text"] {
			s.t.Errorf("the text of %s has become %q", name, got)
		}
	}
}

func lostCreate(t *testing.T, table *faultTable) {
	s := table.scene(t, acceptance.Terraform, acceptance.SharedCluster(t))
	ours := []string{"edited", "refused"}
	s.declare(slices.AppendSeq(ours, maps.Keys(namesakes))...)
	for name := range namesakes {
		s.inject("request lost, name taken", "create", writeOf(name, faultproxy.Doing(func() { s.createNamesake(name) }, faultproxy.Abort)))
	}
	edit := func() { s.write("edited", "kubectl-edit", map[string]string{"text": "edited"}) }
	s.inject("response lost, object edited", "create", writeOf("edited", faultproxy.Afterwards(faultproxy.Doing(edit, faultproxy.Abort))))
	s.inject("response lost, repeat refused", "create", writeOf("refused", faultproxy.Afterwards(faultproxy.Abort)))
	s.proxy.Inject(writeOf("refused", faultproxy.Status(http.StatusForbidden)))
	s.wantNamesakesRefused()

	before := s.uids()
	s.declare(ours...)
	s.survive()
	s.wantData("edited", "text", "one")
	if after := s.uids(); !maps.Equal(before, after) {
		t.Errorf("objects were replaced or deleted: %v, then %v", before, after)
	}
}

// createCutShort leaves creates in state whose outcome only the next run can find out.
func createCutShort(t *testing.T, table *faultTable) {
	s := table.scene(t, acceptance.Terraform, acceptance.SharedCluster(t))
	ours := []string{"done", "undone"}
	s.declare(slices.AppendSeq(ours, maps.Keys(namesakes))...)
	s.Write("hidden.tf", acceptance.ConfigMapHCL("hidden", "one", `manifest_wo = { data = { password = "hunter2" } }`))
	var held atomic.Int32
	hold := faultproxy.Doing(func() { held.Add(1) }, faultproxy.Stall)
	for _, name := range []string{"done", "hidden"} {
		s.inject("cut short, write done", "create", writeOf(name, faultproxy.Afterwards(hold)))
	}
	s.inject("cut short, write not done", "create", writeOf("undone", hold))
	for name := range namesakes {
		s.inject("cut short, name taken", "create", writeOf(name, hold))
	}
	s.interrupt(func() bool { return int(held.Load()) == len(namesakes)+3 }, "apply", "-auto-approve")

	for name := range namesakes {
		s.createNamesake(name)
	}
	s.wantNamesakesRefused()
	s.declare(ours...)
	s.survive()
}

// namesakeWithoutRefresh has the tainted resource replaced with no refresh to find out whose the object is.
func namesakeWithoutRefresh(t *testing.T, table *faultTable) {
	const name = "other-manager"
	s := table.scene(t, acceptance.Terraform, acceptance.SharedCluster(t))
	s.declare(name)
	s.cutShort("cut short, name taken, no refresh", "create", name, instead)
	s.createNamesake(name)
	s.foreign = append(s.foreign, name)

	before := s.uids()[name]
	acceptance.WantError(t, s.suffer("-refresh=false"), name, "already exists")
	if s.uids()[name] != before {
		t.Error("the namesake was deleted")
	}
}

// writeOnlyWithoutRefresh leaves the replacement's delete no way to know what was sent.
func writeOnlyWithoutRefresh(t *testing.T, table *faultTable) {
	s := table.scene(t, acceptance.Terraform, acceptance.SharedCluster(t))
	s.Config(acceptance.ConfigMapHCL("it", "one", `manifest_wo = { data = { word = "private-one" } }`))
	s.cutShort("cut short, write done, no refresh", "create", "it", faultproxy.Afterwards)
	acceptance.WantError(t, s.suffer("-refresh=false"), "it", "Run again without -refresh=false")
	s.survive()
}

// Admission adds this class's selector to that of a new Pod, and refuses to update any ConfigMap.
const oneWayAdmission = `
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: $NS}
handler: sandbox
scheduling: {nodeSelector: {sandbox: "yes"}}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: robot}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: $NS}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [configmaps]}]
  validations: [{expression: "false"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: $NS}
spec: {policyName: $NS, validationActions: [Deny]}
`

const sandboxedPodHCL = `
resource "kubernetes_manifest" "pod" {
  manifest = {
    apiVersion = "v1", kind = "Pod", metadata = { name = "pod", namespace = var.ns }
    spec       = { serviceAccountName = "robot", runtimeClassName = var.ns, nodeSelector = { disk = "fast" }, containers = [{ name = "app", image = "app:1" }] }
  }
}`

// lostCreateUnderAdmission loses the answer for objects to which the same body cannot be applied again.
func lostCreateUnderAdmission(t *testing.T, table *faultTable) {
	s := table.scene(t, acceptance.Terraform, acceptance.SharedCluster(t))
	s.Write("admission.yaml", strings.ReplaceAll(oneWayAdmission, "$NS", s.Namespace))
	s.Kubectl("create", "--filename=admission.yaml")
	s.await(func() bool {
		answer, _ := s.Command("kubectl", "label", "--dry-run=server", "configmap/kube-root-ca.crt", "tried=yes").CombinedOutput()
		return strings.Contains(string(answer), "ValidatingAdmissionPolicy")
	})
	s.Config(acceptance.ConfigMapHCL("it", "one") + sandboxedPodHCL)
	s.inject("response lost, updates refused", "create", writeOf("it", faultproxy.Afterwards(faultproxy.Abort)))
	s.inject("response lost, changed by admission", "create", writeOf("pod", faultproxy.Afterwards(faultproxy.Abort)))
	s.survive()
}
