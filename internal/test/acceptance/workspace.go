package acceptance

import (
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/test/testcluster"
)

// Workspace is a root module with a CLI to run in it and a namespace of its own.
// Its methods end the test when they fail.
type Workspace struct {
	CLI     CLI
	Cluster *testcluster.Cluster
	Dir     string
	// Namespace exists, and is var.ns in HCL and kubectl's default.
	Namespace string

	tb  testing.TB
	env []string
	// kubectlNamespace is where an object is looked for that names no namespace.
	kubectlNamespace string
	// proxyURL is set once the provider has a proxy, which a story keeps across its logins.
	proxyURL string
	// A story replaces these two, so that programs run in its script's
	// environment and show in its log.
	execute func(program string, args ...string) Result
	setenv  func(name, value string)
}

// Result is how a program ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Printed returns all of the output with its white space folded, since the CLIs
// wrap their messages.
func (r Result) Printed() string {
	return fold(r.Stdout + "\n" + r.Stderr)
}

func fold(text string) string {
	return strings.Join(strings.Fields(text), " ")
}

// NewWorkspace returns an initialised root module that holds only providers.tf.
func NewWorkspace(tb testing.TB, cli CLI, cluster *testcluster.Cluster) *Workspace {
	tb.Helper()
	w := WorkspaceIn(tb, cli, cluster, tb.TempDir())
	check(tb, initialise(cli, w.Dir))
	return w
}

// WorkspaceIn makes a workspace of a folder, and leaves "init" to the test.
func WorkspaceIn(tb testing.TB, cli CLI, cluster *testcluster.Cluster, dir string) *Workspace {
	tb.Helper()
	w := &Workspace{CLI: cli, Cluster: cluster, Dir: dir, Namespace: "test-" + strings.ToLower(rand.Text()[:8]), tb: tb}
	w.execute = w.executeDirectly
	w.setenv = func(name, value string) { w.env = append(w.env, name+"="+value) }
	w.env = w.environment()
	w.CreateNamespace(w.Namespace)
	w.pointKubectlAt(w.Namespace)
	return w
}

func (w *Workspace) environment() []string {
	w.tb.Helper()
	env, err := cliEnvironment()
	check(w.tb, err)
	return append(env,
		"HOME="+w.Path(".home"),
		"KUBECONFIG="+w.Path(kubectlConfigFile),
		"KUBE_CONFIG_PATH="+w.Cluster.Kubeconfig,
		"TF_VAR_ns="+w.Namespace,
	)
}

// TB returns the test that the workspace belongs to.
func (w *Workspace) TB() testing.TB {
	return w.tb
}

// Setenv sets a variable for the programs that run from now on.
func (w *Workspace) Setenv(name, value string) {
	w.setenv(name, value)
}

// Path returns where a file of the module is.
func (w *Workspace) Path(name string) string {
	return filepath.Join(w.Dir, name)
}

// Write replaces a file of the module.
func (w *Workspace) Write(name, content string) {
	w.tb.Helper()
	check(w.tb, os.WriteFile(w.Path(name), []byte(content), 0o600))
}

// Read returns a file of the module.
func (w *Workspace) Read(name string) string {
	w.tb.Helper()
	content, err := os.ReadFile(w.Path(name))
	check(w.tb, err)
	return string(content)
}

// Command prepares a program to run in the module, for a test that starts or
// measures it itself.
func (w *Workspace) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(w.tb.Context(), program, args...)
	cmd.Dir, cmd.Env = w.Dir, w.env
	return cmd
}

// Exec runs a program that must succeed, and returns its standard output.
func (w *Workspace) Exec(program string, args ...string) string {
	w.tb.Helper()
	return w.expect(0, program, args...).Stdout
}

func (w *Workspace) expect(code int, program string, args ...string) Result {
	w.tb.Helper()
	result := w.run(program, args...)
	if result.Code != code {
		w.tb.Fatalf("%s %s: exit status %d, want %d%s", program, strings.Join(args, " "), result.Code, code, w.unlogged(result))
	}
	return result
}

func (w *Workspace) run(program string, args ...string) Result {
	w.tb.Helper()
	result := w.execute(program, args...)
	if program == string(w.CLI) {
		w.vet(result)
	}
	return result
}

// unlogged returns the output that a failure has to show: a story has logged it already.
func (w *Workspace) unlogged(result Result) string {
	if _, logged := w.tb.(scriptTB); logged {
		return ""
	}
	return "\n" + result.Stdout + result.Stderr
}

func (w *Workspace) executeDirectly(program string, args ...string) Result {
	w.tb.Helper()
	return w.start(program, args...).result()
}

// exitCode ends the test if the program did not even run.
func (w *Workspace) exitCode(err error) int {
	w.tb.Helper()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	check(w.tb, err)
	return 0
}
