package cluster

import (
	"context"
	"fmt"
	"time"
)

// WithTimeout bounds an operation by a limit that its timeouts block can change.
// Whatever the limit cuts short says so, in place of "context deadline exceeded".
func WithTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, timeoutError{limit})
}

type timeoutError struct{ limit time.Duration }

func (e timeoutError) Error() string {
	return fmt.Sprintf("the limit of %s has passed. If it only needs longer, raise that limit in the timeouts block", e.limit)
}

func (timeoutError) Unwrap() error { return context.DeadlineExceeded }
