package bundle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"terraform-provider-kubernetes/internal/report"
)

// inFlight bounds the objects that one bundle works on at a time, since a real server is shared.
const inFlight = 16

// forEach works on all elements side by side, and returns all errors in the elements' order.
func forEach[T any](elements []T, work func(T) error) error {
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

// forMembers is forEach within the scope of each member.
func forMembers(ctx context.Context, members []*member, work func(context.Context, *member) error) error {
	return forEach(members, func(m *member) error {
		return m.within(ctx, func(ctx context.Context) error { return work(ctx, m) })
	})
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

// where returns the members that match.
func where(members []*member, match func(*member) bool) []*member {
	return slices.DeleteFunc(slices.Clone(members), func(m *member) bool { return !match(m) })
}
