package testcluster_test

import (
	"errors"
	"io/fs"
	"os"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"terraform-provider-kubernetes/internal/test/testcluster"
)

func TestClusterFromStartToStop(t *testing.T) {
	cluster, err := testcluster.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cluster.Stop() })
	before, err := defaultAccountUID(t, cluster.Config())
	if err != nil {
		t.Fatal(err)
	}

	t.Run("a client certificate logs in as its user", func(t *testing.T) {
		pair, err := cluster.CA.Issue("stranger")
		if err != nil {
			t.Fatal(err)
		}
		config := rest.AnonymousClientConfig(cluster.Config())
		config.CertData, config.KeyData = pair.Cert, pair.Key
		if _, err := defaultAccountUID(t, config); !apierrors.IsForbidden(err) {
			t.Fatalf("got %v, want a refusal of a known user", err)
		}
	})

	t.Run("a restart keeps the objects", func(t *testing.T) {
		if err := cluster.RestartAPIServer(t.Context()); err != nil {
			t.Fatal(err)
		}
		if after, err := defaultAccountUID(t, cluster.Config()); after != before {
			t.Fatalf("got uid %q and error %v, want uid %q", after, err, before)
		}
	})

	t.Run("stopping leaves no server and no files", func(t *testing.T) {
		if err := cluster.Stop(); err != nil {
			t.Fatal(err)
		}
		if _, err := defaultAccountUID(t, cluster.Config()); !utilnet.IsConnectionRefused(err) {
			t.Errorf("got %v, want a refused connection", err)
		}
		if _, err := os.Stat(cluster.Kubeconfig); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("the kubeconfig is still there: %v", err)
		}
	})
}

func defaultAccountUID(t *testing.T, config *rest.Config) (types.UID, error) {
	t.Helper()
	accounts := dynamic.NewForConfigOrDie(config).Resource(schema.GroupVersionResource{Version: "v1", Resource: "serviceaccounts"})
	account, err := accounts.Namespace("default").Get(t.Context(), "default", metav1.GetOptions{})
	if err != nil {
		return "", err
	}
	return account.GetUID(), nil
}
