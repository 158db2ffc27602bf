// Command profiled serves the provider, and leaves its profiles in $PROFILE_DIR
// as PID.cpu and PID.allocs.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"

	"terraform-provider-kubernetes/provider"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	cpu, cpuErr := createProfile("cpu")
	allocs, allocsErr := createProfile("allocs")
	if err := errors.Join(cpuErr, allocsErr); err != nil {
		return err
	}
	if err := pprof.StartCPUProfile(cpu); err != nil {
		return err
	}
	err := provider.Serve(provider.Options{Version: "profiled"})
	pprof.StopCPUProfile()
	runtime.GC() // The profile of allocations ends at the last collection.
	return errors.Join(err, pprof.Lookup("allocs").WriteTo(allocs, 0), cpu.Close(), allocs.Close())
}

func createProfile(kind string) (*os.File, error) {
	return os.Create(filepath.Join(os.Getenv("PROFILE_DIR"), fmt.Sprint(os.Getpid(), ".", kind)))
}
