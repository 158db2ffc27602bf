package source

import (
	"crypto/x509"
	"errors"
	"net/http"
	"net/url"
	"strings"
)

// A Login is how to reach the repositories at a URL and below it.
type Login struct {
	URL           string `json:"url"`
	Username      string `json:"username"`
	Password      string `json:"password"`
	CACertificate string `json:"ca_certificate"`
}

// Check refuses a login that cannot be used.
func (l Login) Check() error {
	if _, err := parseURL(l.URL); err != nil {
		return errors.New("url: " + err.Error())
	}
	if l.CACertificate != "" && !x509.NewCertPool().AppendCertsFromPEM([]byte(l.CACertificate)) {
		return errors.New("ca_certificate holds no certificate. Give the PEM text itself, as file() returns it")
	}
	return nil
}

func (l Login) hasCredentials() bool { return l.Username != "" || l.Password != "" }

// loginFor returns the login with the longest URL that covers a source, or an empty one.
func (l Loader) loginFor(s Source) Login {
	folder := func(text string) string { return strings.TrimRight(text, "/") + "/" }
	var best Login
	for _, login := range l.Logins {
		if strings.HasPrefix(folder(s.Repository)+folder(s.Name), folder(login.URL)) && len(login.URL) > len(best.URL) {
			best = login
		}
	}
	return best
}

// basicAuth sends a login to one origin. An index or a redirect may lead to any other, which gets none.
type basicAuth struct {
	next   http.RoundTripper
	origin *url.URL
	login  Login
}

func (b basicAuth) RoundTrip(request *http.Request) (*http.Response, error) {
	if b.login.hasCredentials() && originOf(request.URL) == originOf(b.origin) {
		request = request.Clone(request.Context())
		request.SetBasicAuth(b.login.Username, b.login.Password)
	}
	return b.next.RoundTrip(request)
}

func originOf(u *url.URL) string {
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
}
