package testcluster_test

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"terraform-provider-kubernetes/internal/test/testcluster"
)

// The test runs itself as the parent to be killed. Its server holds a named pipe
// open, so the pipe's end is the server's.
func TestProcessDiesWithItsParent(t *testing.T) {
	if pipe := os.Getenv("SERVER_PIPE"); pipe != "" {
		if _, err := testcluster.StartProcess(filepath.Dir(pipe), "sh", "-c", `exec >"$SERVER_PIPE"; sleep 60; echo survived`); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Minute)
		return
	}

	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), "SERVER_PIPE="+pipe)
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	server, err := os.Open(pipe) // Blocks until the server runs.
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()

	if err := parent.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if said, err := io.ReadAll(server); err != nil || len(said) > 0 {
		t.Fatalf("the server said %q, error %v; want it killed", said, err)
	}
}

func TestEarlyExitIsReportedWithTheLog(t *testing.T) {
	port, err := testcluster.FreePort()
	if err != nil {
		t.Fatal(err)
	}
	process, err := testcluster.StartProcess(t.TempDir(), "sh", "-c", "echo unknown flag >&2; exit 1")
	if err != nil {
		t.Fatal(err)
	}
	err = process.AwaitOK(t.Context(), http.DefaultClient, "http://"+testcluster.Loopback(port))
	if err == nil || !strings.Contains(err.Error(), "it exited\nunknown flag") {
		t.Fatalf("got %v, want the exit and the log", err)
	}
}
