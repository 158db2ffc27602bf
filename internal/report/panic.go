package report

import (
	"fmt"
	"runtime/debug"
)

// Recovering keeps a panic from ending the process, and with it the other resources' writes in flight.
func Recovering(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the provider has a bug: %v. Please report it, with this trace:\n\n%s", cause, debug.Stack())
		}
	}()
	return work()
}
