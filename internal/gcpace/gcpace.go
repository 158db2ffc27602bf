// Package gcpace sets the garbage collector's pace, as a side effect of being imported.
//
// It has to be a package of its own. Go initialises one with so few imports
// before the Kubernetes libraries, whose initialisation would otherwise set off
// a collection in every start of the provider.
package gcpace

import (
	"os"
	"runtime/debug"
)

func init() {
	// The live heap is small, so a little more memory saves many collections.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(200)
	}
}
