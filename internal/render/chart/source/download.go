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

// download returns a chart's archive, and tries again after a fault that may pass.
func (l Loader) download(ctx context.Context, s Source) ([]byte, error) {
	repository, err := parseURL(s.Repository)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, longestDownload, fmt.Errorf("it took more than %s", longestDownload))
	defer cancel()
	login := l.loginFor(s)
	transport := newTransport(login)
	defer transport.CloseIdleConnections()
	fetch := fromIndex
	if repository.Scheme == "oci" {
		fetch = fromRegistry
	}
	for try := 1; ; try++ {
		data, err := fetch(ctx, server{url: repository, login: login, transport: transport}, s)
		if !mayPass(err) {
			return data, withAdvice(err, login)
		}
		if try == tries {
			return nil, fmt.Errorf("the repository failed %d times, last with: %w. Check repository, or try again later", tries, err)
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("the download stopped: %w", context.Cause(ctx))
		case <-time.After(firstPause << (try - 1)):
		}
	}
}

// A server is a repository, and the means to reach it.
type server struct {
	url       *url.URL
	login     Login
	transport http.RoundTripper
}

func newTransport(login Login) *http.Transport {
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
	if login.CACertificate != "" {
		// The archives may be on a public host.
		roots, err := x509.SystemCertPool()
		if err != nil {
			roots = x509.NewCertPool()
		}
		roots.AppendCertsFromPEM([]byte(login.CACertificate))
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
