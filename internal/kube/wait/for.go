package wait

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/report/mask"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
)

// A Request is a wait for one object.
type Request struct {
	Spec Spec
	// Schema tells whether a custom resource is meant to report conditions.
	Schema *openapi.Schema
	// Hidden holds the paths whose values may not be shown.
	Hidden tree.Paths

	// idle is what the kind's rule of that name says of the version that is being judged.
	idle bool
}

var (
	errDeleted  = errors.New("it was deleted during the wait. Find out what deletes it, then run again")
	errReplaced = errors.New("it was deleted during the wait, and another object has taken its name. Find out what replaces it, then run again")
)

// For follows an object until the request's spec holds. If live is nil the
// object may yet appear; otherwise the wait is for that very object, and fails
// if it goes, unless it is a Job or a Pod that had ended by then. The last
// version seen is returned beside an error too.
func For(ctx context.Context, object cluster.Object, live tree.Object, request Request) (tree.Object, error) {
	uid, conceal := kinds.UID(live), concealer(ctx, request.Hidden)
	last, err := Until(ctx, object, live, func(seen tree.Object) (string, error) {
		switch {
		case uid != "" && seen == nil:
			return "", errDeleted
		case uid != "" && kinds.UID(seen) != uid:
			return "", errReplaced
		}
		conceal(seen)
		idle := rulesOf(seen).idle
		request.idle = idle != nil && request.Spec.asksReady(seen) && idle(ctx, object.Client, seen)
		return request.verdict(seen)
	})
	mask.ConcealFreeText(ctx, last)
	return last, explain(ctx, object.Client, last, request.Spec.Logs, err)
}

// explain adds what the cluster knows to a timeout, or to an object's own
// failure. A timeout whose last request failed counts, as that may be chance.
func explain(ctx context.Context, client *cluster.Client, live tree.Object, logLines int, err error) error {
	_, timedOut := errors.AsType[*TimeoutError](err)
	if !Failed(err) && !timedOut {
		return err
	}
	if timedOut {
		err = fmt.Errorf("%w. If it only needs longer, raise the limit in the timeouts block", err)
	}
	if clues := gatherClues(ctx, client, live, logLines); clues != "" {
		return fmt.Errorf("%w.\n\n%s", err, clues)
	}
	return err
}

// concealer returns a function that tells the report of an object's hidden
// values whenever they change, since an event or a condition may quote one.
func concealer(ctx context.Context, hidden tree.Paths) func(tree.Object) {
	var known []any
	return func(live tree.Object) {
		var values []any
		for _, pattern := range hidden {
			for _, path := range pattern.Expand(live) {
				values = append(values, path.Get(live))
			}
		}
		if !tree.Equal(values, known) {
			report.Conceal(ctx, values...)
			known = values
		}
	}
}
