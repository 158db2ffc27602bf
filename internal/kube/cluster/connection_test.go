package cluster

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/rest"
)

const kubeconfigTemplate = `
apiVersion: v1
kind: Config
current-context: %[2]q
clusters: [{name: %[1]s, cluster: {server: "https://%[1]s.invalid"}}]
users: [{name: %[1]s, user: {token: %[1]s-token}}]
contexts: [{name: %[1]s, context: {cluster: %[1]s, user: %[1]s}}]
`

// setScene offers the ways to a cluster that must not be taken unasked, KUBECONFIG
// and ~/.kube/config. The home holds more kubeconfigs.
func setScene(t *testing.T) {
	home := t.TempDir()
	for path, content := range map[string]string{
		"one":          fmt.Sprintf(kubeconfigTemplate, "one", "one"),
		"two":          fmt.Sprintf(kubeconfigTemplate, "two", "two"),
		"undecided":    fmt.Sprintf(kubeconfigTemplate, "undecided", ""),
		"twice":        "users: [{name: ann, user: {token: hunter2}}, {name: ann}]",
		"tagged":       "users: [{name: ann, user: {token: !!int hunter2}}]",
		"indented":     "users:\n- name: ann\n    token: hunter2",
		"proxied":      strings.Replace(*rawKubeconfig("one"), "server:", `proxy-url: "ann:hunter2@proxy.invalid", server:`, 1),
		".kube/config": fmt.Sprintf(kubeconfigTemplate, "unasked", "unasked"),
	} {
		path = filepath.Join(home, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("HOME", home)
	t.Setenv("KUBECONFIG", filepath.Join(home, ".kube/config"))
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	t.Setenv("KUBERNETES_SERVICE_PORT", "")
}

func rawKubeconfig(name string) *string {
	return new(fmt.Sprintf(kubeconfigTemplate, name, name))
}

// inPod stands in for rest.InClusterConfig, whose files are at a fixed place.
func inPod() (*rest.Config, error) {
	return &rest.Config{Host: "https://pod.invalid", BearerToken: "pod-token"}, nil
}

func TestConnectionChoosesAClusterAndAUser(t *testing.T) {
	setScene(t)
	both := []string{"~/one", "~/two"}
	for name, test := range map[string]struct {
		connection    Connection
		cluster, user string
	}{
		"nothing set, in a pod": {Connection{UserAgent: "test"}, "pod", "pod"},
		"a file":                {Connection{ConfigPaths: []string{"~/two"}}, "two", "two"},
		"the first file leads":  {Connection{ConfigPaths: both}, "one", "one"},
		"one file is missing":   {Connection{ConfigPaths: []string{"~/none", "~/two"}}, "two", "two"},
		"a later file chooses":  {Connection{ConfigPaths: []string{"~/undecided", "~/two"}}, "two", "two"},
		"a context":             {Connection{ConfigPaths: both, Context: "two"}, "two", "two"},
		"a cluster":             {Connection{ConfigPaths: both, Cluster: "two"}, "two", "one"},
		"a user":                {Connection{ConfigPaths: both, AuthInfo: "two"}, "one", "two"},
		"a host over a file":    {Connection{ConfigPaths: both, Host: "https://own.invalid"}, "own", "one"},
		"a token over a file":   {Connection{ConfigPaths: both, Token: "own-token"}, "one", "own"},
		"a bare host":           {Connection{Host: "own.invalid", Token: "own-token"}, "own", "own"},
		"a text":                {Connection{ConfigRaw: rawKubeconfig("raw")}, "raw", "raw"},
		"a token over a text":   {Connection{ConfigRaw: rawKubeconfig("raw"), Token: "own-token"}, "raw", "own"},
		"a text from Windows":   {Connection{ConfigRaw: new("\ufeff" + strings.ReplaceAll(*rawKubeconfig("raw"), "\n", "\r\n"))}, "raw", "raw"},
		"a host alone":          {Connection{Host: "https://own.invalid"}, "own", ""},
	} {
		t.Run(name, func(t *testing.T) {
			config, err := test.connection.endpoint(inPod)
			if err != nil {
				t.Fatal(err)
			}
			if config.Host != "https://"+test.cluster+".invalid" || strings.TrimSuffix(config.BearerToken, "-token") != test.user {
				t.Errorf("got %s with %q", config.Host, config.BearerToken)
			}
		})
	}
}

func TestBlockOverridesTheKubeconfig(t *testing.T) {
	const text = `{apiVersion: v1, kind: Config, current-context: it,
		clusters: [{name: it, cluster: {server: "https://it.invalid", insecure-skip-tls-verify: true}}],
		contexts: [{name: it, context: {cluster: it, user: it, namespace: shop}}],
		users: [{name: it, user: {token: theirs, as: admin, client-certificate-data: YQ==, client-key-data: YQ==, auth-provider: {name: oidc}}}]}`
	type outcome struct {
		token, impersonated                         string
		hasCertificate, hasProvider, exec, insecure bool
	}
	for name, test := range map[string]struct {
		connection Connection
		want       outcome
	}{
		"nothing":  {Connection{}, outcome{token: "theirs", impersonated: "admin", hasCertificate: true, hasProvider: true, insecure: true}},
		"a token":  {Connection{Token: "own"}, outcome{token: "own", insecure: true}},
		"exec":     {Connection{Exec: &Exec{APIVersion: "v", Command: "login"}}, outcome{exec: true, insecure: true}},
		"a key":    {Connection{ClientCertificate: "own", ClientKey: "own"}, outcome{hasCertificate: true, insecure: true}},
		"a user":   {Connection{Username: "own", Password: "own"}, outcome{insecure: true}},
		"insecure": {Connection{Token: "own", Insecure: new(false)}, outcome{token: "own"}},
	} {
		test.connection.ConfigRaw = new(strings.ReplaceAll(text, "\t", " "))
		e, err := test.connection.endpoint(inPod)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		got := outcome{e.BearerToken, e.Impersonate.UserName, len(e.CertData) > 0, e.AuthProvider != nil, e.ExecProvider != nil, e.Insecure}
		if got != test.want || e.namespace != "shop" {
			t.Errorf("%s: got %+v in the namespace %q, want %+v", name, got, e.namespace, test.want)
		}
	}
}

func TestConnectionNeverFallsBack(t *testing.T) {
	setScene(t)
	for name, test := range map[string]struct {
		connection Connection
		says       string
	}{
		"a token alone":     {Connection{Token: "hunter2"}, "no cluster to connect to"},
		"a context alone":   {Connection{Context: "unasked"}, "no cluster to connect to"},
		"a missing file":    {Connection{ConfigPaths: []string{"~/none"}}, "cannot read the kubeconfig"},
		"another's home":    {Connection{ConfigPaths: []string{"~one"}}, "cannot read the kubeconfig"},
		"a user twice":      {Connection{ConfigPaths: []string{"~/twice"}}, `twice": duplicate name "ann"`},
		"a wrong tag":       {Connection{ConfigPaths: []string{"~/tagged"}}, `tagged". Mend the file`},
		"bad YAML":          {Connection{ConfigPaths: []string{"~/indented"}}, "line 3: mapping values"},
		"a file's proxy":    {Connection{ConfigPaths: []string{"~/proxied"}}, "proxy-url"},
		"no context":        {Connection{ConfigPaths: []string{"~/undecided"}}, "selects no cluster"},
		"a missing context": {Connection{ConfigPaths: []string{"~/one"}, Context: "two"}, `"two"`},
		"an empty text":     {Connection{ConfigRaw: new("")}, "config_raw is empty"},
		"a text in base64":  {Connection{ConfigRaw: new("hunter2")}, "base64decode"},
		"a broken text":     {Connection{ConfigRaw: new("users: {hunter2: hunter2}")}, "not a kubeconfig"},
		"a text's context":  {Connection{ConfigRaw: new("current-context: hunter2")}, "selects none of its contexts"},
		"a text's cluster":  {Connection{ConfigRaw: new(strings.Replace(*rawKubeconfig("hunter2"), "server:", "unknown:", 1))}, "cannot be used"},
		"a bad host":        {Connection{Host: "https://ann:hunter2@own.invalid:port"}, "host is not valid"},
		"a bad proxy":       {Connection{Host: "own.invalid", ProxyURL: "ftp://ann:hunter2@proxy.invalid"}, "proxy_url is not valid"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := test.connection.endpoint(inPod)
			if text := fmt.Sprint(err); !strings.Contains(text, test.says) || strings.Contains(text, "hunter2") {
				t.Errorf("got %v", err)
			}
		})
	}
	if _, err := Connect(Connection{}); !errors.Is(err, ErrNoConnection) {
		t.Errorf("with nothing set, outside a pod, got %v", err)
	}
}

func TestPasswordInTheHostStaysOutOfErrors(t *testing.T) {
	c, err := Connect(Connection{Host: "https://ann:hunter2@own.invalid"})
	if err != nil {
		t.Fatal(err)
	}
	_, err = play(t.Context(), c, ending(page(401)))
	if text := fmt.Sprint(err); !strings.Contains(text, "own.invalid") || strings.Contains(text, "hunter2") {
		t.Errorf("got %v", err)
	}
}
