package acceptance

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"
	"testing"
)

const crashingPod = `
variable "logs" { default = 0 }
resource "kubernetes_bundle" "it" {
  name      = var.ns
  namespace = var.ns
  manifests = [{
    apiVersion = "v1"
    kind       = "Pod"
    metadata   = { name = "migrate" }
    spec = {
      nodeName                      = var.ns
      restartPolicy                 = "OnFailure"
      terminationGracePeriodSeconds = 0
      initContainers                = [{ name = "setup", image = "tool:1", envFrom = [{ secretRef = { name = "login" } }, { configMapRef = { name = "settings" } }] }]
      containers                    = [{ name = "main", image = "tool:1" }, { name = "side", image = "tool:1" }]
    }
  }]
  sensitive_values = ["planted-listed"]
  wait {
    ready = var.logs != 0
    logs  = var.logs
  }
}`

const crashes = `{"status": {"phase": "Failed",
  "initContainerStatuses": [{"name": "setup", "state": {"waiting": {}}, "lastState": {"terminated": {"exitCode": 1, "containerID": "a"}}}],
  "containerStatuses": [
    {"name": "main", "state": {"terminated": {"exitCode": 2, "message": "no table for planted-listed"}}},
    {"name": "side", "state": {"terminated": {"exitCode": 3}}}]}}`

// kubelet answers for the logs of two containers, and hangs on that of the third.
func kubelet(w http.ResponseWriter, r *http.Request) {
	if path.Base(r.URL.Path) == "side" {
		<-r.Context().Done()
		return
	}
	query := r.URL.Query()
	fmt.Fprintf(w, "%s lines, previous=%s\nlogin to planted-setting with planted-mounted refused\n", query.Get("tailLines"), query.Get("previous"))
}

func TestFailedWaitShowsLogs(t *testing.T) {
	t.Parallel()
	w := NewWorkspace(t, Terraform, SharedCluster(t))
	address, err := url.Parse(w.Serve(http.HandlerFunc(kubelet)))
	check(t, err)
	w.Write("node.yaml", fmt.Sprintf(`{apiVersion: v1, kind: Node, metadata: {name: %s}, spec: {unschedulable: true,
		taints: [{key: test, effect: NoSchedule}]}, status: {
		addresses: [{type: InternalIP, address: %s}], daemonEndpoints: {kubeletEndpoint: {Port: %s}}}}`,
		w.Namespace, address.Hostname(), address.Port()))
	w.Kubectl("create", "--filename", "node.yaml")
	defer w.Kubectl("delete", "--filename", "node.yaml")
	w.Kubectl("create", "secret", "generic", "login", "--from-literal=word=planted-mounted")
	w.Kubectl("create", "configmap", "settings", "--from-literal=host=planted-setting")
	w.Config(crashingPod)
	w.Converge()
	w.Kubectl("patch", "pod/migrate", "--subresource=status", "--type=merge", "--patch", crashes)

	w.Var("logs", "7")
	printed := w.Fail("apply", "-auto-approve").Printed()
	for _, want := range []string{
		`The Pod has failed`,
		`log of container setup in Pod migrate, from its previous run: \| 7 lines, previous=true`,
		`Termination message of container main in Pod migrate: \| no table for \(sensitive value\)`,
		`log of container main in Pod migrate: \| 7 lines, previous= \| login to \(sensitive value\) with \(sensitive value\) refused`,
		`Cannot read the log of container side in Pod migrate: its node did not answer in time`,
	} {
		if !regexp.MustCompile(want).MatchString(printed) {
			t.Errorf("%s is missing from: %s", want, printed)
		}
	}
	for _, logs := range []string{"-1", "1.5"} {
		w.Var("logs", logs)
		if printed := w.Fail("plan").Printed(); !strings.Contains(printed, logs+" is not a number of lines") {
			t.Errorf("logs = %s gives: %s", logs, printed)
		}
	}
}
