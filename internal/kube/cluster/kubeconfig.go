package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// podAuthority is where Kubernetes gives a pod the certificate of its cluster's authority.
const podAuthority = "/var/run/secrets/kubernetes.io/serviceaccount/ca.crt"

// fromFiles merges files as kubectl does. Some of several may be missing, but not all.
func fromFiles(paths []string, overrides *clientcmd.ConfigOverrides) (endpoint, error) {
	var missing error
	rules := &clientcmd.ClientConfigLoadingRules{WarnIfAllMissing: true, Warner: func(err error) { missing = err }}
	for _, path := range paths {
		expanded, err := expandHome(path)
		if err != nil {
			return endpoint{}, err
		}
		rules.Precedence = append(rules.Precedence, expanded)
	}
	kubeconfig, err := rules.Load()
	switch {
	case err != nil:
		return endpoint{}, fmt.Errorf("cannot read the kubeconfig: %s. Mend the file, or check config_path or KUBE_CONFIG_PATH", withoutValues(err))
	case missing != nil:
		return endpoint{}, fmt.Errorf("cannot read the kubeconfig: %w. Check config_path or KUBE_CONFIG_PATH", missing)
	}
	// The loading rules let the OIDC provider store a refreshed token.
	config, err := selectContext(kubeconfig, overrides, rules)
	switch {
	case clientcmd.IsEmptyConfig(err):
		return endpoint{}, fmt.Errorf("the kubeconfig %s selects no cluster: set config_context, or give the file a current-context, "+
			"and check that the file defines the cluster of that context", strings.Join(paths, ", "))
	case err != nil:
		var proxies censor
		for _, cluster := range kubeconfig.Clusters {
			if strings.Contains(cluster.ProxyURL, "@") {
				proxies = append(proxies, cluster.ProxyURL)
			}
		}
		return endpoint{}, fmt.Errorf("the connection settings do not work: %w", proxies.hideIn(err))
	}
	return config, nil
}

// withoutValues returns the parts of a loading error that are known to quote no value. For a user
// that is listed twice, client-go prints all users with their tokens and keys.
func withoutValues(err error) string {
	harmless := regexp.MustCompile(`error loading config file "[^"]*"|yaml: (line \d+:|found|did not|mapping values) [^,\]]*|duplicate name "[^"]*"|` +
		`illegal base64 data|cannot unmarshal \w+ into Go struct field \S+|no kind "\w*" is registered|permission denied|is a directory`)
	return strings.Join(harmless.FindAllString(err.Error(), -1), ": ")
}

// fromText words each error itself, because client-go's would quote the text.
func fromText(text string, overrides *clientcmd.ConfigOverrides) (endpoint, error) {
	if strings.TrimSpace(text) == "" {
		return endpoint{}, errors.New("config_raw is empty. Give it the text of a kubeconfig, or set it to null to connect in another way")
	}
	kubeconfig, err := clientcmd.Load([]byte(text))
	if err != nil {
		return endpoint{}, errors.New("config_raw is not a kubeconfig in YAML or JSON. " +
			"If your value is in base64, pass it through base64decode(). If it is the path of a file, use config_path")
	}
	config, err := selectContext(kubeconfig, overrides, nil)
	switch {
	case err == nil:
		return config, nil
	case kubeconfig.Contexts[cmp.Or(overrides.CurrentContext, kubeconfig.CurrentContext)] == nil:
		return endpoint{}, errors.New("config_raw selects none of its contexts: set config_context to one of them, or correct its current-context")
	}
	return endpoint{}, errors.New("the context of config_raw cannot be used: its cluster or user is missing or incomplete, " +
		"or it names a file that cannot be read. To see which, save the text to a file and run kubectl --kubeconfig FILE version")
}

// fromPod connects to the cluster that we run in, with a token in place of the pod's own.
func fromPod(overrides *clientcmd.ConfigOverrides) (endpoint, error) {
	host, port := os.Getenv("KUBERNETES_SERVICE_HOST"), os.Getenv("KUBERNETES_SERVICE_PORT")
	// Whoever names a part of a kubeconfig means another cluster, and has forgotten the file.
	meansAnother := cmp.Or(overrides.CurrentContext, overrides.Context.Cluster, overrides.Context.AuthInfo) != ""
	if host == "" || port == "" || overrides.AuthInfo.Token == "" || meansAnother {
		return endpoint{}, ErrNoConnection
	}
	server := &overrides.ClusterInfo
	server.Server = "https://" + net.JoinHostPort(host, port)
	if len(server.CertificateAuthorityData) == 0 && !server.InsecureSkipTLSVerify {
		server.CertificateAuthority = podAuthority
	}
	return fromFiles(nil, overrides)
}

// selectContext avoids client-go's deferred loader, which falls back to in-cluster credentials.
func selectContext(kubeconfig *clientcmdapi.Config, overrides *clientcmd.ConfigOverrides, files clientcmd.ConfigAccess) (endpoint, error) {
	if own := overrides.AuthInfo; own.Token != "" || own.Username != "" || len(own.ClientCertificateData) > 0 || own.Exec != nil {
		// client-go would send both logins, and the server would take whichever it checks first.
		for name := range kubeconfig.AuthInfos {
			kubeconfig.AuthInfos[name] = clientcmdapi.NewAuthInfo()
		}
	}
	config, err := clientcmd.NewNonInteractiveClientConfig(*kubeconfig, overrides.CurrentContext, overrides, files).ClientConfig()
	selected := endpoint{Config: config}
	if context := kubeconfig.Contexts[cmp.Or(overrides.CurrentContext, kubeconfig.CurrentContext)]; context != nil {
		selected.namespace = context.Namespace
	}
	return selected, err
}

// inClusterConfig connects to the cluster that we run in, as the pod's service account.
func inClusterConfig() (*rest.Config, error) {
	config, err := rest.InClusterConfig()
	if errors.Is(err, rest.ErrNotInCluster) || errors.Is(err, os.ErrNotExist) {
		return nil, ErrNoConnection
	}
	return config, err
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
