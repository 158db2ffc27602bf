package faults

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"testing"

	"terraform-provider-kubernetes/internal/test/acceptance"
	"terraform-provider-kubernetes/internal/test/faultproxy"
)

// refuseVersionOnCreate answers as Calico's aggregated API does, where an apply that carries a resourceVersion would create.
func refuseVersionOnCreate(exists func() bool) faultproxy.Fault {
	return func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		body, _ := io.ReadAll(r.Body)
		if r.Body = io.NopCloser(bytes.NewReader(body)); exists() || !bytes.Contains(body, []byte(`"resourceVersion"`)) {
			server.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusInternalServerError)
		fmt.Fprint(w, `{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": 500,
			"message": "error with field Metadata.ResourceVersion = '1' (field must not be set for a Create request)"}`)
	}
}

func TestAPIThatRefusesAVersionOnCreate(t *testing.T) {
	t.Parallel()
	s := (&faultTable{outcomes: map[string]map[string]string{}}).scene(t, acceptance.Terraform, acceptance.SharedCluster(t))
	// Someone takes the second name between the refused apply and the create that follows it.
	isCreate := func(r faultproxy.Request) bool {
		return r.Method == http.MethodPost && faultproxy.IsWrite(r) && s.uids()["it"] != ""
	}
	race := s.proxy.Inject(faultproxy.Rule{When: isCreate, Fault: faultproxy.Doing(func() { s.write("raced", "operator", map[string]string{"text": "theirs"}) }, faultproxy.Pass)})
	for _, name := range []string{"it", "raced"} {
		s.proxy.Inject(faultproxy.Rule{When: faultproxy.Named(name), Fault: refuseVersionOnCreate(func() bool { return s.uids()[name] != "" })})
	}
	s.Config(withEntry("it", `extra = "for now"`))
	s.survive()

	s.foreign = append(s.foreign, "raced")
	s.Config(acceptance.ConfigMapHCL("it", "one") + acceptance.ConfigMapHCL("raced", "ours"))
	acceptance.WantError(t, s.suffer(), "raced", "already exists")
	s.wantData("it", "extra", "")
	if s.wantData("raced", "text", "theirs"); race.Hits() == 0 {
		t.Error("nothing was created by POST")
	}
}

const guardedBundle = `
resource "kubernetes_bundle" "it" {
  name      = "shop"
  namespace = var.ns
  manifests = [
    { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "settings" } },
    { apiVersion = "admissionregistration.k8s.io/v1", kind = "ValidatingWebhookConfiguration", metadata = { name = var.ns } },
  ]
}`

// No object has the mark of an unfinished create while that moves to the bundle's webhook configuration.
func TestInstallThatIsKilledBeforeItsWebhookGoesOn(t *testing.T) {
	t.Parallel()
	w := acceptance.NewWorkspace(t, acceptance.Terraform, acceptance.SharedCluster(t))
	proxy := w.Proxy()
	w.Config(guardedBundle)
	isWebhook := faultproxy.All(faultproxy.IsWrite, faultproxy.Under("/apis/admissionregistration.k8s.io/"))
	stalled := proxy.Inject(faultproxy.Rule{When: isWebhook, Times: 1, Fault: faultproxy.Stall})
	w.KillOnce(func() bool { return stalled.Hits() > 0 }, "apply", "-auto-approve", "-lock=false")
	if stalled.Hits() == 0 || len(w.State()) > 0 {
		t.Fatal("the apply was not killed before its webhook")
	}
	w.Converge()

	// An install that has ended leaves nothing by which a create could take its objects.
	w.Succeed("state", "rm", "kubernetes_bundle.it")
	acceptance.WantError(t, w.Fail("plan"), "settings", "another bundle of this name and namespace")
}
