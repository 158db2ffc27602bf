package source

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/errcode"
)

const (
	tries = 4
	// longestDownload ends one that trickles, and so is never silent for long.
	longestDownload = 5 * time.Minute
)

// Tests shorten these.
var (
	longestSilence = 15 * time.Second
	firstPause     = 500 * time.Millisecond
)

// download tries again after a fault that may pass.
func (f Finder) download(ctx context.Context, s Source) (Package, error) {
	repository, err := parseURL(s.Repository)
	if err != nil {
		return Package{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, longestDownload, fmt.Errorf("it took more than %s", longestDownload))
	defer cancel()
	c := &client{logins: f.Logins, repository: repository, own: covering(f.Logins, repository.JoinPath(s.Name))}
	for try := 1; ; try++ {
		found, err := c.fetch(ctx, s)
		if !mayPass(err) {
			return found, withAdvice(err, c.last)
		}
		if try == tries {
			return Package{}, fmt.Errorf("the repository failed %d times, last with: %w. Check repository, or try again later", tries, err)
		}
		select {
		case <-ctx.Done():
			return Package{}, fmt.Errorf("the download stopped: %w", context.Cause(ctx))
		case <-time.After(firstPause << (try - 1)):
		}
	}
}

// A client makes the requests of one download, one at a time.
type client struct {
	logins     []Login
	repository *url.URL
	// own is the login of the repository, and last that of the latest request.
	own, last Login
}

func (c *client) fetch(ctx context.Context, s Source) (Package, error) {
	if c.repository.Scheme == "oci" {
		return c.fromRegistry(ctx, c.repository.JoinPath(s.Name), s)
	}
	return c.fromIndex(ctx, s)
}

// RoundTrip sends each host its own login. An index or a redirect may lead to any host.
func (c *client) RoundTrip(request *http.Request) (*http.Response, error) {
	if c.last = c.own; originOf(request.URL) != originOf(c.repository) || !c.own.hasCredentials() {
		c.last = covering(c.logins, request.URL)
	}
	request = request.Clone(request.Context())
	if c.last.hasCredentials() {
		request.SetBasicAuth(c.last.Username, c.last.Password)
	}
	transport := newTransport(c.own.CACertificate + "\n" + c.last.CACertificate)
	transport.DisableKeepAlives = true
	return transport.RoundTrip(request)
}

// newTransport trusts the authorities in a PEM text, besides the system's.
func newTransport(authorities string) *http.Transport {
	proxy := httpproxy.FromEnvironment().ProxyFunc()
	transport := &http.Transport{
		Proxy: func(request *http.Request) (*url.URL, error) { return proxy(request.URL) },
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := (&net.Dialer{Timeout: longestSilence}).DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return impatientConn{Conn: conn, patience: longestSilence}, nil
		},
	}
	if strings.TrimSpace(authorities) != "" {
		// The archives may be on a public host.
		roots, err := x509.SystemCertPool()
		if err != nil {
			roots = x509.NewCertPool()
		}
		roots.AppendCertsFromPEM([]byte(authorities))
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	return transport
}

// An impatientConn fails a read that gets nothing for too long, be it of a handshake, a header or a body.
type impatientConn struct {
	net.Conn
	patience time.Duration
}

func (c impatientConn) Read(into []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(c.patience)); err != nil {
		return 0, err
	}
	return c.Conn.Read(into)
}

// A statusError is an HTTP answer other than 200.
type statusError struct {
	url    string
	status int
}

func (e statusError) Error() string {
	return fmt.Sprintf("%s answers %d %s", e.url, e.status, http.StatusText(e.status))
}

func statusOf(err error) int {
	if answer, is := errors.AsType[*errcode.ErrorResponse](err); is {
		return answer.StatusCode
	}
	if errors.Is(err, auth.ErrBasicCredentialNotFound) {
		return http.StatusUnauthorized
	}
	answer, _ := errors.AsType[statusError](err)
	return answer.status
}

func mayPass(err error) bool {
	status := statusOf(err)
	_, isNetwork := errors.AsType[*net.OpError](err)
	return isNetwork || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		status >= http.StatusInternalServerError || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout
}

func withAdvice(err error, login Login) error {
	const block = "the provider's chart_repository block"
	_, isUntrusted := errors.AsType[x509.UnknownAuthorityError](err)
	switch status := statusOf(err); {
	case isUntrusted:
		return fmt.Errorf("%w. Give its CA as ca_certificate in %s", err, block)
	case status != http.StatusUnauthorized && status != http.StatusForbidden:
		return err
	case login.hasCredentials():
		return fmt.Errorf("%w. Check username and password in %s for %s", err, block, login.URL)
	}
	return fmt.Errorf("%w. If it needs a login, give that in %s", err, block)
}
