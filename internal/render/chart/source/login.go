package source

import (
	"crypto/x509"
	"errors"
	"net/url"
	"path"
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

// covering returns the login with the longest URL that covers an address, or an empty one.
func covering(logins []Login, address *url.URL) (best Login) {
	folder := func(u *url.URL) string { return originOf(u) + strings.TrimSuffix(path.Join("/", u.Path), "/") + "/" }
	longest := 0
	for _, login := range logins {
		if u, err := parseURL(login.URL); err == nil && strings.HasPrefix(folder(address), folder(u)) && len(folder(u)) > longest {
			best, longest = login, len(folder(u))
		}
	}
	return best
}

func originOf(u *url.URL) string {
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
}
