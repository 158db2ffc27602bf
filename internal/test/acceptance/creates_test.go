package acceptance

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"testing"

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
	s := (&faultTable{outcomes: map[string]map[string]string{}}).scene(t, Terraform, SharedCluster(t))
	// Someone takes the second name between the refused apply and the create that follows it.
	isCreate := func(r faultproxy.Request) bool {
		return r.Method == http.MethodPost && faultproxy.IsWrite(r) && s.uids()["it"] != ""
	}
	race := s.proxy.Inject(faultproxy.Rule{When: isCreate, Fault: doing(func() { s.write("raced", "operator", map[string]string{"text": "theirs"}) }, faultproxy.Pass)})
	for _, name := range []string{"it", "raced"} {
		s.proxy.Inject(faultproxy.Rule{When: faultproxy.Named(name), Fault: refuseVersionOnCreate(func() bool { return s.uids()[name] != "" })})
	}
	s.Config(withEntry("it", `extra = "for now"`))
	s.survive()

	s.foreign = append(s.foreign, "raced")
	s.Config(configMapHCL("it", "one") + configMapHCL("raced", "ours"))
	wantError(t, s.suffer(), "raced", "already exists")
	s.wantData("it", "extra", "")
	if s.wantData("raced", "text", "theirs"); race.Hits() == 0 {
		t.Error("nothing was created by POST")
	}
}

// A default PriorityClass affects every pod, so this has a cluster of its own.
func TestDefaultPriorityClassIsReplaced(t *testing.T) {
	t.Parallel()
	w := NewWorkspace(t, Terraform, FreshCluster(t))
	for _, class := range [][2]string{{"usual", "1"}, {"usual", "2"}, {"renamed", "2"}} {
		w.Config(fmt.Sprintf(`resource "kubernetes_manifest" "it" {
			manifest = { apiVersion = "scheduling.k8s.io/v1", kind = "PriorityClass", metadata = { name = %q }, value = %s, globalDefault = true }
		}`, class[0], class[1]))
		w.Apply()
		if got := w.Live("priorityclass/"+class[0], ".value"); got != class[1] {
			t.Errorf("%s has the value %s, want %s", class[0], got, class[1])
		}
	}
}
