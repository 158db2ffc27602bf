package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// ErrNoConnection means that nothing says which cluster to use.
var ErrNoConnection = errors.New(`the provider has no cluster to connect to. ` +
	`Set config_path (such as "~/.kube/config") or host in the provider block, ` +
	`or KUBE_CONFIG_PATH or KUBE_HOST in the environment. KUBECONFIG is not read, so that no cluster is chosen by accident`)

// A Connection says how to reach a cluster. What it sets overrides the kubeconfigs that it names.
type Connection struct {
	ConfigPaths []string
	Context     string
	AuthInfo    string
	Cluster     string

	Host          string
	Insecure      bool
	TLSServerName string
	CACertificate string
	ProxyURL      string

	Username          string
	Password          string
	Token             string
	ClientCertificate string
	ClientKey         string
	Exec              *Exec

	UserAgent string
}

// Exec is a command that prints a credential.
type Exec struct {
	APIVersion string            `json:"api_version"`
	Command    string            `json:"command"`
	Args       []string          `json:"args"`
	Env        map[string]string `json:"env"`
}

// restConfig turns to inCluster only if nothing at all is set.
func (c Connection) restConfig(inCluster func() (*rest.Config, error)) (*rest.Config, error) {
	if reflect.DeepEqual(c, Connection{UserAgent: c.UserAgent}) {
		return inCluster()
	}
	if c.Host == "" && len(c.ConfigPaths) == 0 {
		return nil, ErrNoConnection
	}
	kubeconfig, err := loadKubeconfigs(c.ConfigPaths)
	if err != nil {
		return nil, err
	}
	overrides, err := c.overrides()
	if err != nil {
		return nil, err
	}
	// Not the deferred loader, which falls back to in-cluster credentials. The
	// loading rules let the OIDC provider store a refreshed token.
	config, err := clientcmd.NewNonInteractiveClientConfig(*kubeconfig.Config, c.Context, overrides, kubeconfig.rules).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, fmt.Errorf("the kubeconfig %s selects no cluster: set config_context, or give the file a current-context",
			strings.Join(c.ConfigPaths, ", "))
	}
	if err != nil {
		return nil, fmt.Errorf("the connection settings do not work: %w", err)
	}
	return config, c.setProxy(config)
}

func inClusterConfig() (*rest.Config, error) {
	config, err := rest.InClusterConfig()
	if errors.Is(err, rest.ErrNotInCluster) || errors.Is(err, os.ErrNotExist) {
		return nil, ErrNoConnection
	}
	return config, err
}

type kubeconfig struct {
	*clientcmdapi.Config
	rules *clientcmd.ClientConfigLoadingRules
}

// loadKubeconfigs merges files as kubectl does. Some of several may be missing, but not all.
func loadKubeconfigs(paths []string) (kubeconfig, error) {
	var missing error
	rules := &clientcmd.ClientConfigLoadingRules{WarnIfAllMissing: true, Warner: func(err error) { missing = err }}
	for _, path := range paths {
		expanded, err := expandHome(path)
		if err != nil {
			return kubeconfig{}, err
		}
		rules.Precedence = append(rules.Precedence, expanded)
	}
	config, err := rules.Load()
	if err = cmp.Or(err, missing); err != nil {
		return kubeconfig{}, fmt.Errorf("cannot read the kubeconfig: %w. Check config_path or KUBE_CONFIG_PATH", err)
	}
	return kubeconfig{Config: config, rules: rules}, nil
}

func expandHome(path string) (string, error) {
	if path != "~" && !strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return path, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("cannot expand %s: %w", path, err)
	}
	return filepath.Join(home, path[1:]), nil
}

func (c Connection) overrides() (*clientcmd.ConfigOverrides, error) {
	overrides := &clientcmd.ConfigOverrides{
		CurrentContext: c.Context,
		Context:        clientcmdapi.Context{AuthInfo: c.AuthInfo, Cluster: c.Cluster},
		ClusterInfo: clientcmdapi.Cluster{
			InsecureSkipTLSVerify:    c.Insecure,
			TLSServerName:            c.TLSServerName,
			CertificateAuthorityData: []byte(c.CACertificate),
		},
		AuthInfo: clientcmdapi.AuthInfo{
			Username:              c.Username,
			Password:              c.Password,
			Token:                 c.Token,
			ClientCertificateData: []byte(c.ClientCertificate),
			ClientKeyData:         []byte(c.ClientKey),
			Exec:                  c.Exec.config(),
		},
	}
	if c.Host != "" {
		// A bare host means TLS: over plain HTTP client-go would drop the credentials.
		server, _, err := rest.DefaultServerURL(c.Host, "", schema.GroupVersion{}, true)
		if err != nil {
			// The error would quote a password.
			return nil, errors.New("host is not valid: write it like https://cluster.example.com:6443")
		}
		overrides.ClusterInfo.Server = server.String()
	}
	return overrides, nil
}

// setProxy parses the URL itself because client-go's error would quote its password.
func (c Connection) setProxy(config *rest.Config) error {
	if c.ProxyURL == "" {
		return nil
	}
	proxy, err := url.Parse(c.ProxyURL)
	if err != nil || !slices.Contains([]string{"http", "https", "socks5"}, proxy.Scheme) {
		return errors.New("proxy_url is not valid: write it like http://proxy.example.com:3128, with http, https or socks5")
	}
	config.Proxy = http.ProxyURL(proxy)
	return nil
}

func (e *Exec) config() *clientcmdapi.ExecConfig {
	if e == nil {
		return nil
	}
	config := &clientcmdapi.ExecConfig{
		APIVersion:      e.APIVersion,
		Command:         e.Command,
		Args:            e.Args,
		InteractiveMode: clientcmdapi.NeverExecInteractiveMode,
	}
	for _, name := range slices.Sorted(maps.Keys(e.Env)) {
		config.Env = append(config.Env, clientcmdapi.ExecEnvVar{Name: name, Value: e.Env[name]})
	}
	return config
}

func withoutPassword(host string) string {
	if address, err := url.Parse(host); err == nil && address.User != nil {
		return address.Redacted()
	}
	return host
}

func describeCredential(config *rest.Config) string {
	switch {
	case config.BearerToken != "" || config.BearerTokenFile != "":
		return "the bearer token"
	case len(config.CertData) > 0 || config.CertFile != "":
		return "the client certificate"
	case config.ExecProvider != nil:
		return fmt.Sprintf("the credential from the command %q", config.ExecProvider.Command)
	case config.AuthProvider != nil:
		return fmt.Sprintf("the credential from the %s provider", config.AuthProvider.Name)
	case config.Username != "":
		return fmt.Sprintf("the password of %q", config.Username)
	}
	return "a request without credentials"
}
