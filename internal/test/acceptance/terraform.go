package acceptance

import "slices"

// The CLI's exit statuses, the last under -detailed-exitcode.
const (
	ExitOK = iota
	ExitError
	exitChanges
)

// Use makes a source address the module's kubernetes provider, and initialises
// the module. An empty version means the newest in the mirror.
func (w *Workspace) Use(source, version string) Result {
	w.tb.Helper()
	check(w.tb, writeProviders(w.Dir, source, version))
	return w.Succeed("init", "-upgrade")
}

// Config replaces main.tf.
func (w *Workspace) Config(hcl string) {
	w.tb.Helper()
	w.Write("main.tf", hcl)
}

// Var sets an input variable.
func (w *Workspace) Var(name, value string) {
	w.Setenv("TF_VAR_"+name, value)
}

// Try runs a command of the CLI that may end either way.
func (w *Workspace) Try(args ...string) Result {
	w.tb.Helper()
	return w.run(string(w.CLI), args...)
}

// Succeed runs a command of the CLI that must succeed.
func (w *Workspace) Succeed(args ...string) Result {
	w.tb.Helper()
	return w.expect(ExitOK, string(w.CLI), args...)
}

// Fail runs a command of the CLI that must end with an error.
func (w *Workspace) Fail(args ...string) Result {
	w.tb.Helper()
	return w.expect(ExitError, string(w.CLI), args...)
}

// Apply applies the configuration, or a saved plan.
func (w *Workspace) Apply(args ...string) Result {
	w.tb.Helper()
	return w.Succeed(slices.Concat([]string{"apply", "-auto-approve"}, args)...)
}

// Destroy destroys all that the state holds.
func (w *Workspace) Destroy() Result {
	w.tb.Helper()
	return w.Succeed("destroy", "-auto-approve")
}

// NoChanges requires an empty plan.
func (w *Workspace) NoChanges(args ...string) Result {
	w.tb.Helper()
	return w.plan(ExitOK, args)
}

// HasChanges requires a plan that changes something.
func (w *Workspace) HasChanges(args ...string) Result {
	w.tb.Helper()
	return w.plan(exitChanges, args)
}

func (w *Workspace) plan(code int, args []string) Result {
	w.tb.Helper()
	return w.expect(code, string(w.CLI), slices.Concat([]string{"plan", "-detailed-exitcode"}, args)...)
}

// Converge requires one apply and then an empty plan. It returns the output of both.
func (w *Workspace) Converge() Result {
	w.tb.Helper()
	apply, plan := w.Apply(), w.NoChanges()
	return Result{Stdout: apply.Stdout + plan.Stdout, Stderr: apply.Stderr + plan.Stderr}
}

// Convert runs the provider's convert command, and returns what it printed.
func (w *Workspace) Convert(args ...string) string {
	w.tb.Helper()
	return w.Exec(ProviderBinary(), slices.Concat([]string{"convert"}, args)...)
}
