package cluster

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"k8s.io/client-go/rest"
)

// A censor holds the texts of a kubeconfig that the errors of client-go and of the
// network can repeat. The longest come first, so that none is hidden only in part.
type censor []string

func censorOf(config *rest.Config) censor {
	texts := append(partsOf(config.Host), config.ServerName, config.Username, config.BearerTokenFile, config.CAFile, config.CertFile, config.KeyFile)
	if config.Proxy != nil {
		if proxy, _ := config.Proxy(&http.Request{URL: &url.URL{}}); proxy != nil {
			texts = append(texts, partsOf(proxy.String())...)
		}
	}
	if exec := config.ExecProvider; exec != nil {
		texts = append(texts, exec.Command, exec.InstallHint, exec.APIVersion)
	}
	if provider := config.AuthProvider; provider != nil {
		texts = append(texts, provider.Name)
		for _, value := range provider.Config {
			texts = append(texts, partsOf(value)...)
		}
	}
	texts = slices.DeleteFunc(texts, func(text string) bool { return text == "" })
	slices.SortFunc(texts, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return texts
}

// partsOf returns an address, and the parts of it that are printed on their own.
func partsOf(address string) []string {
	parsed, err := url.Parse(address)
	if err != nil {
		return []string{address}
	}
	return []string{address, parsed.Host + strings.TrimSuffix(parsed.Path, "/"), parsed.Host, parsed.Hostname(), parsed.User.Username()}
}

func (c censor) hide(text string) string {
	pairs := make([]string, 0, 2*len(c))
	for _, secret := range c {
		pairs = append(pairs, secret, "(hidden)")
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// hideIn leaves the server's own answers alone: it has never seen the kubeconfig.
func (c censor) hideIn(err error) error {
	if _, answered := statusOf(err); err == nil || answered || len(c) == 0 {
		return err
	}
	return rewordedError{cause: err, text: c.hide(err.Error())}
}

type rewordedError struct {
	cause error
	text  string
}

func (e rewordedError) Error() string { return e.text }
func (e rewordedError) Unwrap() error { return e.cause }
