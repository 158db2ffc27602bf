// Command meter stands in a provider's place. It runs the real one, the file
// "metered" beside it, and leaves a file in $METER_DIR with that process's CPU
// time in nanoseconds and peak memory in bytes.
//
// Terraform starts a provider several times in one command, and the usage that
// the kernel reports for Terraform has them mixed with its own.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	// The file comes first, so that a meter that is killed leaves an empty one.
	record, err := os.CreateTemp(os.Getenv("METER_DIR"), "usage-")
	if err != nil {
		return err
	}
	provider := exec.Command(filepath.Join(filepath.Dir(os.Args[0]), "metered"))
	provider.Stdin, provider.Stdout, provider.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := provider.Run(); err != nil {
		return err
	}
	state := provider.ProcessState
	_, err = fmt.Fprintln(record, (state.UserTime() + state.SystemTime()).Nanoseconds(), peakMemory(state))
	return errors.Join(err, record.Close())
}

func peakMemory(state *os.ProcessState) int64 {
	usage, _ := state.SysUsage().(*syscall.Rusage)
	if runtime.GOOS == "darwin" {
		return usage.Maxrss
	}
	return usage.Maxrss * 1024
}
