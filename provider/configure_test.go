package provider

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-kubernetes/internal/kube/cluster"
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
		Host: "host", Username: "user", Password: "password", Insecure: new(true), TLSServerName: "name",
		ClientCertificate: "certificate", ClientKey: "key", CACertificate: "ca",
		ConfigPaths: []string{"a", "b"}, Context: "context", AuthInfo: "auth", Cluster: "cluster", Token: "token", ProxyURL: "proxy",
	}
	config := providerSchema.Blank()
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

	config.Set("config_paths", []any{"block"})
	config.Set("insecure", false)
	config.Set("token", "")
	config.Set("exec", []any{tree.Object{"api_version": "v", "command": "login", "args": []any{"now"}, "env": tree.Object{"A": "1"}}})
	want.ConfigPaths, want.Insecure, want.Token = []string{"block"}, new(false), ""
	// A login in the block keeps those of the environment out.
	want.Username, want.Password, want.ClientCertificate, want.ClientKey = "", "", "", ""
	want.Exec = &cluster.Exec{APIVersion: "v", Command: "login", Args: []string{"now"}, Env: map[string]string{"A": "1"}}
	check()

	config.Set("client_certificate", "own")
	want.ClientCertificate, want.ClientKey = "own", "key"
	check()
}

func TestWhichKubeconfigIsRead(t *testing.T) {
	for name, test := range map[string]struct {
		block tree.Object
		paths []string
	}{
		"a host":                     {tree.Object{"host": "own"}, []string{"variable"}},
		"an empty path, with a host": {tree.Object{"config_path": "", "host": "own"}, nil},
		"an empty path alone":        {tree.Object{"config_path": ""}, []string{"variable"}},
		"a text":                     {tree.Object{"config_raw": "text"}, nil},
		"a text and an empty path":   {tree.Object{"config_raw": "text", "config_path": ""}, nil},
	} {
		config := providerSchema.Blank()
		for argument, value := range test.block {
			config.Set(argument, value)
		}
		got, err := connectionOf(config, func(name string) string { return map[string]string{"KUBE_CONFIG_PATH": "variable"}[name] })
		if diff := cmp.Diff(test.paths, got.ConfigPaths); err != nil || diff != "" {
			t.Errorf("%s: %v, -want +got:\n%s", name, err, diff)
		}
	}
}

func TestTextAndFileExcludeEachOther(t *testing.T) {
	for argument, value := range (tree.Object{"config_path": "file", "config_paths": []any{"file"}}) {
		config := providerSchema.Blank()
		config.Set("config_raw", "text")
		config.Set(argument, value)
		if _, err := connectionOf(config, func(string) string { return "" }); err == nil {
			t.Errorf("config_raw is accepted beside %s", argument)
		}
	}
}
