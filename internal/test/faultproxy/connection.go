package faultproxy

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"sync/atomic"
)

// ResetConnection sends a TCP reset, which breaks every request on the connection.
func ResetConnection(w http.ResponseWriter, r *http.Request, server http.Handler) {
	if tcp, isTCP := connectionOf(r).Conn.(*net.TCPConn); isTCP {
		// Both fail only if the connection is broken already.
		_ = tcp.SetLinger(0)
		_ = tcp.Close()
	}
	Abort(w, r, server)
}

// ForgetConnection drops all further traffic on the connection and leaves it
// open, as a NAT gateway does that has lost its entry.
func ForgetConnection(w http.ResponseWriter, r *http.Request, server http.Handler) {
	connectionOf(r).forgotten.Store(true)
	Stall(w, r, server)
}

// A connection is one from a client, beneath TLS.
type connection struct {
	net.Conn
	forgotten atomic.Bool
}

func (c *connection) Read(data []byte) (int, error) {
	for {
		if n, err := c.Conn.Read(data); err != nil || !c.forgotten.Load() {
			return n, err
		}
	}
}

func (c *connection) Write(data []byte) (int, error) {
	if c.forgotten.Load() {
		return len(data), nil
	}
	return c.Conn.Write(data)
}

// A listener accepts each connection as a [connection].
type listener struct{ net.Listener }

func (l listener) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	return &connection{Conn: accepted}, err
}

type connectionKey struct{}

func rememberConnection(ctx context.Context, accepted net.Conn) context.Context {
	if secured, isTLS := accepted.(*tls.Conn); isTLS {
		accepted = secured.NetConn()
	}
	return context.WithValue(ctx, connectionKey{}, accepted)
}

func connectionOf(r *http.Request) *connection {
	return r.Context().Value(connectionKey{}).(*connection) //nolint:forcetypeassert // The listener accepts nothing else.
}
