package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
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
	`Set config_path (such as "~/.kube/config"), config_raw or host in the provider block, ` +
	`or KUBE_CONFIG_PATH or KUBE_HOST in the environment. KUBECONFIG is not read, so that no cluster is chosen by accident`)

// A Connection says how to reach a cluster. What it sets overrides the kubeconfigs that it names.
type Connection struct {
	// ConfigRaw is the text of a kubeconfig, and takes the place of ConfigPaths.
	// All of it is secret, even the server's address.
	ConfigRaw   *string
	ConfigPaths []string
	Context     string
	AuthInfo    string
	Cluster     string

	Host string
	// Insecure is nil to leave that to the kubeconfig.
	Insecure      *bool
	TLSServerName string
	CACertificate string
	ProxyURL      string

	// These take the place of the kubeconfig's whole login.
	Username          string
	Password          string
	Token             string
	ClientCertificate string
	ClientKey         string
	Exec              *Exec

	// ClusterID, unless empty, is the only cluster that the client may work on.
	ClusterID string
	UserAgent string
}

// Exec is a command that prints a credential.
type Exec struct {
	APIVersion string            `json:"api_version"`
	Command    string            `json:"command"`
	Args       []string          `json:"args"`
	Env        map[string]string `json:"env"`
}

// An endpoint is what a connection comes to.
type endpoint struct {
	*rest.Config
	// namespace is that of the kubeconfig's context, if it names one.
	namespace string
}

// endpoint turns to inCluster only if nothing at all is set.
func (c Connection) endpoint(inCluster func() (*rest.Config, error)) (e endpoint, err error) {
	if !c.isInsecure() && reflect.DeepEqual(c, Connection{UserAgent: c.UserAgent, Insecure: c.Insecure}) {
		e.Config, err = inCluster()
		return e, err
	}
	overrides, err := c.overrides()
	if err != nil {
		return e, err
	}
	switch {
	case c.ConfigRaw != nil:
		e, err = fromText(*c.ConfigRaw, overrides)
	case c.Host != "" || len(c.ConfigPaths) > 0:
		e, err = fromFiles(c.ConfigPaths, overrides)
	default:
		e, err = fromPod(overrides)
	}
	if err != nil {
		return e, err
	}
	if c.Insecure != nil {
		// client-go takes a false among the overrides for not set.
		e.Insecure = *c.Insecure
	}
	return e, errors.Join(c.setProxy(e.Config), anchorCommand(e.ExecProvider))
}

func (c Connection) isInsecure() bool { return c.Insecure != nil && *c.Insecure }

func (c Connection) overrides() (*clientcmd.ConfigOverrides, error) {
	overrides := &clientcmd.ConfigOverrides{
		CurrentContext: c.Context,
		Context:        clientcmdapi.Context{AuthInfo: c.AuthInfo, Cluster: c.Cluster},
		ClusterInfo: clientcmdapi.Cluster{
			InsecureSkipTLSVerify:    c.isInsecure(),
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
		// A bare host is tried with TLS first. See [Connection.mayBePlain].
		server, _, err := rest.DefaultServerURL(c.Host, "", schema.GroupVersion{}, true)
		if err != nil {
			// The error would quote a password.
			return nil, errors.New("host is not valid: write it like https://cluster.example.com:6443")
		}
		overrides.ClusterInfo.Server = server.String()
	}
	return overrides, nil
}

// mayBePlain reports whether the host may be spoken to in plain HTTP if it turns
// out to know nothing else, as "kubectl proxy" does. The host must have no scheme,
// and no argument may ask for TLS. Whoever has a credential for a host on another
// machine expects TLS too, and an impostor must not be able to talk us out of it.
func (c Connection) mayBePlain(config *rest.Config) bool {
	asksForTLS := c.isInsecure() || cmp.Or(c.CACertificate, c.ClientCertificate, c.TLSServerName) != ""
	if c.Host == "" || strings.Contains(c.Host, "://") || asksForTLS {
		return false
	}
	server, err := url.Parse(config.Host)
	return err == nil && (isLoopback(server.Hostname()) || server.User == nil && describeCredential(config) == noCredential)
}

func isLoopback(hostname string) bool {
	return hostname == "localhost" || net.ParseIP(hostname).IsLoopback()
}

// anchorCommand makes the path of a login command absolute. client-go would
// shorten ./login.sh to login.sh, and then look for that on PATH.
func anchorCommand(exec *clientcmdapi.ExecConfig) (err error) {
	if exec != nil && filepath.Base(exec.Command) != exec.Command {
		exec.Command, err = filepath.Abs(exec.Command)
	}
	return err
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

const noCredential = "a request without credentials"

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
	return noCredential
}
