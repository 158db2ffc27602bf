package cluster

import (
	"crypto/tls"
	"errors"
	"net/http"
	"os"
	"sync/atomic"

	"k8s.io/client-go/rest"
)

// keepAlive has a connection that died without a word closed within 20 s, so
// that a plan's patience leaves time to try a new one. client-go's default is
// 45 s, and it takes another only from these variables.
var keepAlive = map[string]string{
	"HTTP2_READ_IDLE_TIMEOUT_SECONDS": "10",
	"HTTP2_PING_TIMEOUT_SECONDS":      "10",
}

func restClientFor(config *rest.Config, hidden censor, mayBePlain bool) (*rest.RESTClient, error) {
	if err := setDefaults(keepAlive); err != nil {
		return nil, err
	}
	transport, err := rest.TransportFor(config)
	if err != nil {
		return nil, err
	}
	if config.ExecProvider != nil {
		transport = &loginGuard{next: transport, command: hidden.hide(config.ExecProvider.Command)}
	}
	anonymous, err := rest.TransportFor(&rest.Config{UserAgent: config.UserAgent, Proxy: config.Proxy, DisableCompression: config.DisableCompression})
	if err != nil {
		return nil, err
	}
	transport = &schemeSwitch{secure: transport, anonymous: anonymous, mayBePlain: mayBePlain}
	return rest.UnversionedRESTClientForConfigAndClient(config, &http.Client{Transport: transport})
}

// A schemeSwitch keeps credentials off plain HTTP, wherever a request is sent or
// redirected to. Only the transport for TLS knows them.
type schemeSwitch struct {
	secure, anonymous http.RoundTripper
	// mayBePlain lets a server that answers the TLS handshake in HTTP be spoken to in HTTP.
	mayBePlain bool
	// isPlain is set once it has.
	isPlain atomic.Bool
}

func (s *schemeSwitch) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != "https" || s.isPlain.Load() {
		return s.sendPlain(request)
	}
	response, err := s.secure.RoundTrip(request)
	if header, notTLS := errors.AsType[tls.RecordHeaderError](err); notTLS && s.mayBePlain && string(header.RecordHeader[:]) == "HTTP/" {
		s.isPlain.Store(true)
		return s.sendPlain(request)
	}
	return response, err
}

func (s *schemeSwitch) sendPlain(request *http.Request) (_ *http.Response, err error) {
	plain := request.Clone(request.Context())
	plain.URL.Scheme = "http"
	// net/http has put any password of the URL here.
	plain.Header.Del("Authorization")
	plain.URL.User = nil
	if request.GetBody != nil {
		// A failed handshake has closed the body.
		if plain.Body, err = request.GetBody(); err != nil {
			return nil, err
		}
	}
	return s.anonymous.RoundTrip(plain)
}

func setDefaults(variables map[string]string) error {
	for name, value := range variables {
		if os.Getenv(name) != "" {
			continue
		}
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}
