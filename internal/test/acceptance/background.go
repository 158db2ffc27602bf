package acceptance

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	// Patience bounds a wait for an event. Only a test that fails sits through it.
	Patience = 2 * time.Minute

	// shortTimeout is for a test of what happens when a timeout runs out. No event
	// can stand in for that, so it is many times what the requests before the wait take.
	shortTimeout = "10s"
)

// A Run is a program that runs while the test goes on.
type Run struct {
	w              *Workspace
	cmd            *exec.Cmd
	stdout, stderr strings.Builder
}

// Start starts a command of the CLI.
func (w *Workspace) Start(args ...string) *Run {
	w.tb.Helper()
	return w.start(string(w.CLI), args...)
}

func (w *Workspace) start(program string, args ...string) *Run {
	w.tb.Helper()
	run := &Run{w: w, cmd: w.Command(program, args...)}
	run.cmd.Stdout, run.cmd.Stderr = &run.stdout, &run.stderr
	check(w.tb, run.cmd.Start())
	return run
}

// Interrupt presses Ctrl-C.
func (r *Run) Interrupt() {
	r.w.tb.Helper()
	check(r.w.tb, r.cmd.Process.Signal(os.Interrupt))
}

// Wait returns how the CLI ended, as [Workspace.Try] does.
func (r *Run) Wait() Result {
	r.w.tb.Helper()
	result := r.result()
	r.w.vet(result)
	return result
}

func (r *Run) result() Result {
	r.w.tb.Helper()
	code := r.w.exitCode(r.cmd.Wait())
	return Result{Stdout: r.stdout.String(), Stderr: r.stderr.String(), Code: code}
}

// Eventually reports whether done comes to hold.
func (w *Workspace) Eventually(done func() bool) bool {
	return wait.PollUntilContextTimeout(w.tb.Context(), 20*time.Millisecond, Patience, true,
		func(context.Context) (bool, error) { return done(), nil }) == nil
}

// awaitLog takes what it has read out of the log, so that no line ends two waits.
func (s *story) awaitLog(args []string) {
	path, pattern := s.script.Getenv("TF_LOG_PATH"), s.compile(args[0])
	if path == "" {
		s.script.Fatalf("there is no log: set TF_LOG_PROVIDER and TF_LOG_PATH")
	}
	var log []byte
	if !s.Eventually(func() bool {
		log, _ = os.ReadFile(path) // The CLI may not have created it yet.
		return pattern.Match(log)
	}) {
		s.script.Fatalf("the log lacks /%s/:\n%s", pattern, log)
	}
	s.script.Check(os.Truncate(path, 0))
}
