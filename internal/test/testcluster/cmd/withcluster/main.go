// Withcluster runs a command against a throwaway Kubernetes cluster.
//
//	withcluster COMMAND [ARGUMENT...]
//
// The command finds the cluster through KUBECONFIG and KUBE_CONFIG_PATH. When it
// ends, the cluster is removed and withcluster exits with the command's status.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"terraform-provider-kubernetes/internal/test/testcluster"
)

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: withcluster COMMAND [ARGUMENT...]")
		os.Exit(2)
	}
	err := run(os.Args[1], os.Args[2:])
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(max(1, exit.ExitCode())) // The code is -1 after a signal.
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "withcluster:", err)
		os.Exit(1)
	}
}

func run(name string, args []string) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	cluster, err := testcluster.Start(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cluster.Stop()) }()

	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.Env = append(os.Environ(), "KUBECONFIG="+cluster.Kubeconfig, "KUBE_CONFIG_PATH="+cluster.Kubeconfig)
	return cmd.Run()
}
