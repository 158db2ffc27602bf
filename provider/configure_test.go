package provider

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/tree"
)

func TestConnectionComesFromTheBlockThenTheEnvironment(t *testing.T) {
	environment := map[string]string{
		"KUBE_HOST": "host", "KUBE_USER": "user", "KUBE_PASSWORD": "password", "KUBE_INSECURE": "true", "KUBE_TLS_SERVER_NAME": "name",
		"KUBE_CLIENT_CERT_DATA": "certificate", "KUBE_CLIENT_KEY_DATA": "key", "KUBE_CLUSTER_CA_CERT_DATA": "ca",
		"KUBE_CONFIG_PATHS": "a" + string(os.PathListSeparator) + "b", "KUBE_CTX": "context", "KUBE_CTX_AUTH_INFO": "auth",
		"KUBE_CTX_CLUSTER": "cluster", "KUBE_TOKEN": "token", "KUBE_PROXY_URL": "proxy",
	}
	want := cluster.Connection{
		Host: "host", Username: "user", Password: "password", Insecure: true, TLSServerName: "name",
		ClientCertificate: "certificate", ClientKey: "key", CACertificate: "ca",
		ConfigPaths: []string{"a", "b"}, Context: "context", AuthInfo: "auth", Cluster: "cluster", Token: "token", ProxyURL: "proxy",
	}
	config := providerSchema.blank()
	check := func() {
		t.Helper()
		got, err := connectionOf(config, func(name string) string { return environment[name] })
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%v, -want +got:\n%s", err, diff)
		}
	}
	check()

	environment["KUBE_CONFIG_PATH"], want.ConfigPaths = "single", []string{"single"}
	check()

	config.set("config_paths", []any{"block"})
	config.set("insecure", false)
	config.set("token", "")
	config.set("exec", []any{tree.Object{"api_version": "v", "command": "login", "args": []any{"now"}, "env": tree.Object{"A": "1"}}})
	want.ConfigPaths, want.Insecure, want.Token = []string{"block"}, false, ""
	want.Exec = &cluster.Exec{APIVersion: "v", Command: "login", Args: []string{"now"}, Env: map[string]string{"A": "1"}}
	check()
}
