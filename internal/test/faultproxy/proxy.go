// Package faultproxy stands on loopback between a client and a test cluster's
// API server. It records the requests that arrive, and breaks those that a
// [Rule] picks. All else is the real server's work.
//
// A client logs in through it with its own bearer token, as it would directly.
package faultproxy

import (
	"context"
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync"
	"testing"

	"k8s.io/client-go/rest"

	"terraform-provider-kubernetes/internal/test/testcluster"
)

// silent drops the complaints of net/http about connections that are broken on purpose.
var silent = log.New(io.Discard, "", 0)

// A Proxy serves HTTP/2 over TLS, with a certificate from the cluster's CA. It
// is safe for concurrent use.
type Proxy struct {
	// URL takes the place of the cluster's.
	URL string

	upstream http.Handler

	mu         sync.Mutex
	requests   Requests
	injections []*Injection
}

// Start returns a proxy that injects nothing yet, and that ends with the test.
func Start(tb testing.TB, cluster *testcluster.Cluster) *Proxy {
	tb.Helper()
	upstream, err := forwardTo(cluster)
	if err != nil {
		tb.Fatalf("connecting the proxy to the API server: %v", err)
	}
	certificate, err := issueCertificate(cluster)
	if err != nil {
		tb.Fatalf("issuing the proxy's certificate: %v", err)
	}
	p := &Proxy{upstream: upstream}
	server := httptest.NewUnstartedServer(http.HandlerFunc(p.serve))
	server.Listener = listener{server.Listener}
	server.EnableHTTP2 = true
	server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	server.Config.ErrorLog = silent
	// The test's context ends before its cleanups run, which releases stalls and watches.
	server.Config.BaseContext = func(net.Listener) context.Context { return tb.Context() }
	server.Config.ConnContext = rememberConnection
	server.StartTLS()
	tb.Cleanup(server.Close)
	p.URL = server.URL
	return p
}

func forwardTo(cluster *testcluster.Cluster) (http.Handler, error) {
	target, err := url.Parse(cluster.URL)
	if err != nil {
		return nil, err
	}
	config := rest.AnonymousClientConfig(cluster.Config())
	config.DisableCompression = true // The client and the server settle that between them.
	transport, err := rest.TransportFor(config)
	return &httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.SetURL(target) },
		Transport: transport,
		ErrorLog:  silent,
	}, err
}

func issueCertificate(cluster *testcluster.Cluster) (tls.Certificate, error) {
	pair, err := cluster.CA.Issue("faultproxy")
	if err != nil {
		return tls.Certificate{}, err
	}
	return tls.X509KeyPair(pair.Cert, pair.Key)
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	if fault := p.admit(describe(r)); fault != nil {
		fault(w, r, p.upstream)
		return
	}
	p.upstream.ServeHTTP(w, r)
}

// admit records a request, and returns the fault of the first rule that picks it.
func (p *Proxy) admit(request Request) Fault {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.requests = append(p.requests, request)
	for _, injection := range p.injections {
		if injection.picks(request) {
			return injection.rule.Fault
		}
	}
	return nil
}

// Requests returns what has arrived since the start or the last [Proxy.Reset].
func (p *Proxy) Requests() Requests {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.requests)
}

// Reset drops all rules and the record of requests.
func (p *Proxy) Reset() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.requests, p.injections = nil, nil
}
