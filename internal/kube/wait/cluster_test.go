package wait

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/test/faultproxy"
	"terraform-provider-kubernetes/internal/test/testcluster"
	"terraform-provider-kubernetes/internal/tree"
)

// controlPlane is started by the first test that needs it.
var controlPlane struct {
	once    sync.Once
	cluster *testcluster.Cluster
	err     error
}

func TestMain(m *testing.M) {
	code := m.Run()
	if controlPlane.cluster != nil {
		if err := controlPlane.cluster.Stop(); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
	}
	os.Exit(code)
}

func isWatch(r *http.Request) bool { return r.URL.Query().Has("watch") }

// handle returns a handle whose requests go through intercept.
func handle(t *testing.T, ref kinds.Ref, intercept faultproxy.Fault) cluster.Object {
	t.Helper()
	controlPlane.once.Do(func() { controlPlane.cluster, controlPlane.err = testcluster.Start(context.Background()) })
	must(t, controlPlane.err)
	server := controlPlane.cluster
	proxy := faultproxy.Start(t, server)
	proxy.Inject(faultproxy.Rule{When: faultproxy.Path("/api/v1"), Fault: faultproxy.Pass})
	proxy.Inject(faultproxy.Rule{Fault: intercept})
	client, err := cluster.Connect(cluster.Connection{Host: proxy.URL, CACertificate: string(server.CA.PEM), Token: server.Token})
	must(t, err)
	object, err := client.Object(t.Context(), ref)
	must(t, err)
	return object
}

// A configMap is an object that a test changes behind a waiter's back.
type configMap struct {
	t *testing.T
	cluster.Object
}

func newConfigMap(t *testing.T) configMap {
	t.Helper()
	ref := kinds.Ref{APIVersion: "v1", Kind: "ConfigMap", Name: strings.ToLower(rand.Text())}
	return configMap{t, handle(t, ref, faultproxy.Pass)}
}

func (c configMap) set(state string) tree.Object {
	manifest := c.Ref.Stub()
	manifest["data"] = tree.Object{"state": state}
	live, err := c.Apply(c.t.Context(), manifest, cluster.WriteOptions{Manager: "test"})
	if err != nil {
		c.t.Error(err)
	}
	return live
}

func (c configMap) remove() {
	if err := c.Delete(c.t.Context(), "", metav1.DeletePropagationBackground); err != nil {
		c.t.Error(err)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
