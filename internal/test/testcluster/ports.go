package testcluster

import (
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
)

// The range lies below the ephemeral ports of Linux and macOS. One of those
// could go to an outgoing connection before the server binds it, or while the
// server restarts.
const firstPort, lastPort = 12000, 29999

// handedOut holds the ports already given to a server, which may not be listening yet.
var handedOut sync.Map

// FreePort returns a loopback port for a server that is about to start.
func FreePort() (int, error) {
	for _, offset := range rand.Perm(lastPort - firstPort + 1) {
		port := firstPort + offset
		if _, taken := handedOut.LoadOrStore(port, true); taken {
			continue
		}
		if listener, err := net.Listen("tcp", Loopback(port)); err == nil {
			return port, listener.Close()
		}
	}
	return 0, fmt.Errorf("no free port between %d and %d", firstPort, lastPort)
}

// Loopback returns the address of a port on 127.0.0.1.
func Loopback(port int) string {
	return net.JoinHostPort("127.0.0.1", strconv.Itoa(port))
}
