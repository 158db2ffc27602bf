// Package gcpace sets the garbage collector's pace, as a side effect of being imported.
//
// It has to be a package of its own. Go initialises one with so few imports
// before the Kubernetes libraries and Helm, whose initialisation would otherwise
// set off a collection in every start of the provider.
package gcpace

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// first puts the first collection off until the heap has 32 MB. Most starts, such as
	// those for the schema or for validation, end before that.
	first = 800
	// The live heap is small, so a little more memory saves many collections.
	later = 200
)

func init() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(first)
		runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, later)
	}
}
