package acceptance

import "syscall"

// KillOnce runs a command of the CLI, and kills it and its providers as soon as a condition holds.
func (w *Workspace) KillOnce(isDue func() bool, args ...string) Result {
	w.tb.Helper()
	run := &Run{w: w, cmd: w.Command(string(w.CLI), args...)}
	run.cmd.Stdout, run.cmd.Stderr = &run.stdout, &run.stderr
	// A provider would outlive its CLI, so the two get a process group of their own.
	run.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	run.cmd.Cancel = func() error { return syscall.Kill(-run.cmd.Process.Pid, syscall.SIGKILL) }
	check(w.tb, run.cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- run.cmd.Wait() }()
	if w.Eventually(func() bool { return isDue() || len(ended) > 0 }); len(ended) == 0 {
		check(w.tb, run.cmd.Cancel())
	}
	result := Result{Code: w.exitCode(<-ended), Stdout: run.stdout.String(), Stderr: run.stderr.String()}
	w.vet(result)
	return result
}
