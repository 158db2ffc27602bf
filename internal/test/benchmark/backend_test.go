package benchmark

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
)

// serveState keeps one state for Terraform's http backend, and returns the configuration that uses it.
func serveState(t *testing.T) string {
	var state atomic.Value
	state.Store([]byte{})
	routes := http.NewServeMux()
	routes.HandleFunc("GET /", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(state.Load().([]byte)) // Terraform reports a broken answer.
	})
	routes.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) {
		if body, err := io.ReadAll(r.Body); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		} else {
			state.Store(body)
		}
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return fmt.Sprintf(`
		terraform {
		  backend "http" { address = %q }
		}`, server.URL)
}
