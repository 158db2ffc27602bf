package lifecycle

import (
	"context"
	"errors"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/report"
)

// A dryRunError is the failure of a write that was only tried. Unlike a failed
// read, it may be for want of a right that the apply will have.
type dryRunError struct{ error }

func (e dryRunError) Unwrap() error { return e.error }

func ofDryRun(err error) error {
	if _, isAnswer := errors.AsType[*cluster.Error](err); !isAnswer {
		return err
	}
	return dryRunError{err}
}

// previewCreate tries out what creating the resource will do.
func (c *change) previewCreate(ctx context.Context) error {
	replacing := c.config.Memory.Replacing || c.history().isLeaving()
	if c.config.Ownership == Patch || c.config.Ownership == Adopt && !replacing {
		live, err := c.Get(ctx)
		switch {
		case err != nil:
			return ofDryRun(err)
		case live != nil:
			_, err = c.join(ctx, live, true)
			return ofDryRun(err)
		case c.config.Ownership == Patch:
			return nil
		}
	}
	if err := c.checkPlaceholders(nil); err != nil {
		return err
	}
	return c.previewNew(ctx, replacing)
}

func (c *change) previewNew(ctx context.Context, replacing bool) error {
	body := c.whole(nil)
	if replacing {
		// The old object may still hold what the new one asks for.
		body = c.withoutReserved(body, body)
	}
	_, err := c.sendNew(ctx, body, true)
	if !isConflict(err) {
		return ofDryRun(err)
	}
	if !replacing {
		report.Warn(ctx, report.Warning{
			Summary: "The object exists already",
			Detail:  c.Ref.String() + ": the apply will fail while it does. " + c.importAdvice(),
		})
	}
	return nil
}

func (c *change) previewUpdate(ctx context.Context) (exchange, error) {
	live, err := c.reread(ctx, c.prior.uid())
	if err != nil {
		return exchange{}, err
	}
	if err := c.checkSameNeeds(); err != nil {
		return exchange{live: live}, err
	}
	x, err := c.overwrite(ctx, live, true)
	return x, ofDryRun(err)
}
