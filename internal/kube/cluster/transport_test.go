package cluster

import (
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/rest"
)

// authorizationEcho answers any request with the credential that it came with.
var authorizationEcho = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
	_, _ = io.WriteString(w, r.Header.Get("Authorization"))
})

func servePlain(t *testing.T) (address string) {
	server := httptest.NewServer(authorizationEcho)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func serveTLS(t *testing.T, handler http.Handler) (address, authority string) {
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.Listener.Addr().String(), string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
}

func askThrough(ctx context.Context, connection Connection) (string, error) {
	c, err := Connect(connection)
	if err != nil {
		return "", err
	}
	answer, err := call(ctx, c, operation{action: "get it"}, func(ctx context.Context) ([]byte, error) { return c.fetch(ctx, "/version") })
	return string(answer), err
}

func TestCredentialGoesOverTLSOnly(t *testing.T) {
	setScene(t)
	plain := servePlain(t)
	secure, authority := serveTLS(t, authorizationEcho)
	redirecting, _ := serveTLS(t, http.RedirectHandler("http://"+plain, http.StatusFound))
	for name, test := range map[string]struct {
		connection Connection
		arrives    string
	}{
		"a bare host with TLS":     {Connection{Host: secure, CACertificate: authority, Token: "own"}, "Bearer own"},
		"a bare host without":      {Connection{Host: plain}, ""},
		"the same with a token":    {Connection{Host: plain, Token: "own"}, ""},
		"the same over a file":     {Connection{Host: plain, ConfigPaths: []string{"~/one"}}, ""},
		"a password in the URL":    {Connection{Host: "http://ann:hunter2@" + plain}, ""},
		"a redirect to plain HTTP": {Connection{Host: redirecting, CACertificate: authority, Token: "own"}, ""},
	} {
		if got, err := askThrough(t.Context(), test.connection); err != nil || got != test.arrives {
			t.Errorf("%s: the server got %q, error: %v", name, got, err)
		}
	}
	for _, connection := range []Connection{{Host: "https://" + plain}, {Host: plain, CACertificate: authority}, {Host: plain, Insecure: new(true)}} {
		if _, err := askThrough(t.Context(), connection); Reason(err) != Unreachable {
			t.Errorf("%s went on without the TLS that it asks for: %v", connection.Host, err)
		}
	}
}

func TestHostOnAnotherMachineIsPlainOnlyWithoutACredential(t *testing.T) {
	connection := Connection{Host: "own.invalid:8001"}
	for token, want := range map[string]bool{"": true, "own": false} {
		if got := connection.mayBePlain(&rest.Config{Host: "https://" + connection.Host, BearerToken: token}); got != want {
			t.Errorf("with the token %q, got %t", token, got)
		}
	}
}

func TestTokenAloneGoesToThePodsCluster(t *testing.T) {
	setScene(t)
	address, authority := serveTLS(t, authorizationEcho)
	host, port, _ := net.SplitHostPort(address)
	t.Setenv("KUBERNETES_SERVICE_HOST", host)
	t.Setenv("KUBERNETES_SERVICE_PORT", port)
	if got, err := askThrough(t.Context(), Connection{Token: "own", CACertificate: authority}); err != nil || got != "Bearer own" {
		t.Errorf("the server got %q, error: %v", got, err)
	}
	for _, connection := range []Connection{{Token: "own", Context: "other", CACertificate: authority}, {CACertificate: authority}} {
		if _, err := Connect(connection); !errors.Is(err, ErrNoConnection) {
			t.Errorf("with the context %q and the token %q, got %v", connection.Context, connection.Token, err)
		}
	}
}

func TestNoPartOfARawKubeconfigIsPrinted(t *testing.T) {
	const template = `{"current-context": "c", "contexts": [{"name": "c", "context": {"cluster": "c", "user": "c"}}],
	  "clusters": [{"name": "c", "cluster": {"server": "https://%s/hunter2", %s}}], "users": [{"name": "c", "user": {%s}}]}`
	const trusting, token = `"insecure-skip-tls-verify": true`, `"token": "hunter2"`
	refusing, _ := serveTLS(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }))
	hangingUp, _ := serveTLS(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	for says, text := range map[string]string{
		"401 Unauthorized":      fmt.Sprintf(template, refusing, trusting, `"username": "hunter2", "password": "hunter2"`),
		"EOF":                   fmt.Sprintf(template, hangingUp, trusting, token),
		"certificate":           fmt.Sprintf(template, refusing, `"tls-server-name": "hunter2"`, token),
		"cannot set up":         fmt.Sprintf(template, refusing, `"certificate-authority-data": "aHVudGVyMg=="`, token),
		"no Auth Provider":      fmt.Sprintf(template, refusing, trusting, `"auth-provider": {"name": "hunter2"}`),
		"(hidden) not found":    fmt.Sprintf(template, refusing, trusting, `"exec": {"apiVersion": "client.authentication.k8s.io/v1beta1", "command": "hunter2", "installHint": "get hunter2"}`),
		"a file that cannot be": fmt.Sprintf(template, refusing, trusting, `"tokenFile": "hunter2"`),
	} {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		_, err := askThrough(ctx, Connection{ConfigRaw: &text})
		cancel()
		message := fmt.Sprint(err)
		if !strings.Contains(message, says) || strings.Contains(message, "hunter2") || strings.Contains(message, "127.0.0.1") {
			t.Errorf("want %q and nothing of the kubeconfig, got %s", says, message)
		}
	}
}
