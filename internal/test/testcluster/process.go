package testcluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// tether runs a program beside a subshell that kills their process group when
// standard input closes. The kernel closes it however the parent ends, which
// gives Linux's parent-death signal to macOS too.
const tether = `exec 3<&0; (read -r _ <&3; kill -s KILL 0) & exec "$@" </dev/null 3<&-`

const (
	pollInterval = 50 * time.Millisecond
	// startTimeout is far above the usual few seconds, for machines under load.
	startTimeout = 2 * time.Minute
	logTailLines = 20
)

// Process is a server that cannot outlive the process that started it.
type Process struct {
	name, log string
	lifeline  io.Closer
	exited    chan struct{}
}

// StartProcess runs a program from PATH in dir, where it also keeps its log.
func StartProcess(dir, name string, args ...string) (*Process, error) {
	program, err := exec.LookPath(name)
	if err != nil {
		return nil, fmt.Errorf("%w; the Makefile's targets install it and put it there", err)
	}
	p := &Process{name: name, log: filepath.Join(dir, name+".log"), exited: make(chan struct{})}
	log, err := os.Create(p.log)
	if err != nil {
		return nil, err
	}
	defer log.Close()

	cmd := exec.Command("sh", append([]string{"-c", tether, name, program}, args...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if p.lifeline, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // Being killed is its usual end; AwaitOK reports an early one.
		close(p.exited)
	}()
	return p, nil
}

// Stop kills the process and returns when it is gone. It may be called again.
func (p *Process) Stop() {
	_ = p.lifeline.Close() // Already closed if the process has ended.
	<-p.exited
}

// AwaitOK returns once url answers 200. If the process ends first or takes too
// long, the error holds the end of its log.
func (p *Process) AwaitOK(ctx context.Context, client *http.Client, url string) error {
	err := wait.PollUntilContextTimeout(ctx, pollInterval, startTimeout, true, func(ctx context.Context) (bool, error) {
		select {
		case <-p.exited:
			return false, errors.New("it exited")
		default:
			return answersOK(ctx, client, url), nil
		}
	})
	if err != nil {
		return fmt.Errorf("waiting for %s: %w\n%s", p.name, err, p.logTail())
	}
	return nil
}

func answersOK(ctx context.Context, client *http.Client, url string) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return false
	}
	response, err := client.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}

func (p *Process) logTail() string {
	log, err := os.ReadFile(p.log)
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	return strings.Join(lines[max(0, len(lines)-logTailLines):], "\n")
}
