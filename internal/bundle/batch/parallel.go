// Package batch works on many objects at once.
package batch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"terraform-provider-kubernetes/internal/report"
)

// inFlight bounds the objects that one bundle works on at a time, since a real server is shared.
const inFlight = 16

// ForEach works on all elements side by side, and returns all errors in the elements' order.
func ForEach[T any](elements []T, work func(T) error) error {
	var group errgroup.Group
	group.SetLimit(inFlight)
	faults := make([]error, len(elements))
	for i, element := range elements {
		group.Go(func() error {
			faults[i] = report.Recovering(func() error { return work(element) })
			return nil
		})
	}
	_ = group.Wait() // The errors are in faults.
	return errors.Join(faults...)
}

// mostFaults keeps an outage, which every object reports, from burying the first of them.
const mostFaults = 50

// Abridged returns the first faults of an error in full, and of the rest only their objects.
func Abridged(err error) error {
	faults := report.Faults(err)
	if len(faults) <= mostFaults {
		return err
	}
	var kept []error
	var rest []string
	for i, fault := range faults {
		if i < mostFaults {
			kept = append(kept, fault)
		} else {
			rest = append(rest, cmp.Or(fault.Subject, fault.Message))
		}
	}
	return errors.Join(append(kept, fmt.Errorf("there are %d more errors, about: %s", len(rest), strings.Join(slices.Compact(rest), ", ")))...)
}

// Where returns the elements that match.
func Where[T any](elements []T, match func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(elements), func(element T) bool { return !match(element) })
}
