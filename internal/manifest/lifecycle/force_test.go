package lifecycle_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"terraform-provider-kubernetes/internal/test/faultproxy"
)

func TestForceTakesOnlyWhatWasJudged(t *testing.T) {
	s := newScene(t)
	const configMap = `{apiVersion: v1, kind: ConfigMap, metadata: {name: force}, data: {%s}}`
	state := s.create(s.resource(fmt.Sprintf(configMap, "a: old")))
	s.write("kubectl-edit", fmt.Sprintf(configMap, "a: edited"))
	// The object changes before each forced write. Before the seventh, a controller sets a field that we are about to send.
	var forced atomic.Int32
	s.proxy.Inject(faultproxy.Rule{
		When: func(r faultproxy.Request) bool { return r.Query.Get("force") == "true" },
		Fault: func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if count := forced.Add(1); count < 7 {
				s.write("busy", fmt.Sprintf(configMap, fmt.Sprintf("count: n%d", count)))
			} else {
				s.write("operator", fmt.Sprintf(configMap, "b: theirs"))
			}
			server.ServeHTTP(w, r)
		},
	})
	_, err := s.run().Update(t.Context(), state, s.resource(fmt.Sprintf(configMap, "a: new, b: ours")))
	if got := s.live(state, "data.b"); got != "theirs" || !strings.Contains(fmt.Sprint(err), `conflict with the field manager "operator"`) {
		t.Errorf("the controller's field is %v, and the error is %v", got, err)
	}
}
