package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

const (
	adoptionRemedy = "An adoption never replaces: match the live value, or import the object and see replace_on_immutable."
	staysOut       = "The object was there before, so it stays out of state until an apply succeeds."
)

// A taintingError is a failed create whose object is ours all the same, or may
// be. The exchange beside it has an answer for state to hold.
type taintingError struct{ error }

// Create carries out a planned create. An outcome beside an error means that
// the object exists, or may, so that state must hold it.
func (e *Engine) Create(ctx context.Context, planned Resource) (*Outcome, error) {
	e.run.applying.Store(true)
	ctx, cancel := withTimeout(ctx, planned.Timeouts.Create)
	defer cancel()
	var c *change
	var x exchange
	err := e.throughGaps(ctx, kinds.RefOf(planned.manifest()), planned.Timeouts.Create, func() (err error) {
		if c, err = e.prepare(ctx, nil, &planned); err == nil {
			x, err = c.exclusively(func() (exchange, error) { return c.create(ctx) })
		}
		return err
	})
	if _, taints := errors.AsType[taintingError](err); taints {
		return new(c.outcome(x, x.answer)), err
	}
	if err != nil && c != nil && c.history().inDoubt.Load() {
		return nil, &report.Noted{Err: inServersWords(err), Note: "The write may have taken effect. " + staysOut}
	}
	if err != nil {
		return nil, inServersWords(err)
	}
	live, err := c.settle(ctx, x.answer)
	if err != nil && x.live != nil {
		// Terraform would taint the resource, and then destroy an object that was there before.
		return nil, &report.Noted{Err: err, Note: staysOut}
	}
	return new(c.outcome(x, live)), err
}

func (c *change) create(ctx context.Context) (exchange, error) {
	c.history().awaited.Store(false)
	if err := c.checkNeeds(ctx); err != nil {
		return exchange{}, err
	}
	live, err := c.Get(ctx)
	switch {
	case err != nil:
		return exchange{}, err
	case live == nil && c.config.Ownership == Patch:
		return exchange{}, gap{patience: briefly, error: errors.New(`it does not exist, and ownership = "patch" never creates an object. ` +
			`Check its name, add depends_on for what creates it, or use ownership = "adopt"`)}
	case live == nil:
		return c.createNew(ctx)
	case kinds.IsTerminating(live) && c.config.Ownership != Patch:
		return exchange{}, gap{patience: startUp, error: fmt.Errorf("an object of that name is still being deleted, and waits for %s", holders(live))}
	case c.config.Ownership == Create && c.history().keptUID.Load() == kinds.UID(live):
		return c.resume(ctx, live)
	case c.config.Ownership == Create && ownership.LedgerOf(live).Has(c.roles().Ours):
		// Terraform does not order this after the destroy of the object's previous address.
		return exchange{}, gap{error: c.existsError(), patience: catchUp, fixed: true}
	case c.config.Ownership == Create:
		return exchange{}, c.existsError()
	}
	x, err := c.join(ctx, live, false)
	if errors.Is(err, errVanished) || errors.Is(err, errRecreated) {
		err = gap{error: err, patience: briefly, fixed: true}
	}
	return x, err
}

// join makes the first write of an adoption or a patch, or tries it out.
func (c *change) join(ctx context.Context, live tree.Object, dryRun bool) (exchange, error) {
	if err := c.checkPlaceholders(live); err != nil {
		return exchange{}, err
	}
	x, err := c.overwrite(ctx, live, dryRun)
	return x, withRemedy(err, adoptionRemedy)
}

// resume goes on with an object that a destroy of this apply has kept: the
// resource was tainted by a failed wait, or has a new address.
func (c *change) resume(ctx context.Context, live tree.Object) (exchange, error) {
	x, err := c.overwrite(ctx, live, false)
	if err != nil {
		sent := c.whole(live)
		err = withRemedy(err, `With deletion_policy = "keep" it is never replaced. Undo the change, or delete the object yourself.`)
		// Live may hold secrets that only the earlier configuration named.
		return exchange{sent: sent, answer: withUID(sent, kinds.UID(live))}, taintingError{err}
	}
	return exchange{sent: x.sent, answer: x.answer}, nil
}

// checkNeeds holds a write back while an object that it depends on is missing.
func (c *change) checkNeeds(ctx context.Context) error {
	ref, needed := c.kind.Rules.Needs(c.declared)
	if !needed {
		return nil
	}
	object, err := c.Client.Object(ctx, ref)
	if err != nil {
		return err
	}
	live, err := object.Get(ctx)
	if live != nil || cluster.Reason(err) == cluster.Forbidden {
		return nil
	}
	return cmp.Or[error](err, gap{patience: briefly, fixed: true, error: fmt.Errorf(
		"it needs the %s %q, which does not exist in the namespace %q, and the cluster would delete it. Create that first, and refer to it or add depends_on",
		ref.Kind, ref.Name, ref.Namespace)})
}

func (c *change) createNew(ctx context.Context) (exchange, error) {
	if err := c.checkPlaceholders(nil); err != nil {
		return exchange{}, err
	}
	x := exchange{sent: c.whole(nil)}
	var err error
	x.answer, err = c.sendNew(ctx, x.sent, false)
	switch {
	case cluster.Uncertain(err):
		return c.recognise(ctx, x, err)
	case isConflict(err) && c.config.Ownership == Adopt:
		return x, gap{error: c.existsError(), patience: briefly, fixed: true}
	case isConflict(err):
		return x, c.existsError()
	}
	return x, err
}

// isConflict reports a 409. To a create, either kind means that an object has the name.
func isConflict(err error) bool {
	reason := cluster.Reason(err)
	return reason == cluster.ObjectConflict || reason == cluster.FieldConflict
}

// sendNew creates by server-side apply. The server ignores a resourceVersion
// when it creates and checks it when it updates, so one that no object has
// turns an apply into a create that cannot overwrite.
func (c *change) sendNew(ctx context.Context, body tree.Object, dryRun bool) (tree.Object, error) {
	body = c.patchOf(body)
	resourceVersion.Set(body, "1")
	return c.Apply(ctx, body, cluster.WriteOptions{Manager: c.config.Manager, DryRun: dryRun})
}

func (c *change) existsError() error {
	return errors.New("it already exists, and nothing was changed. " + c.importAdvice())
}

func (c *change) importAdvice() string {
	return fmt.Sprintf(`To manage it here, import it with the ID %q, or set ownership = "adopt". If its resource has a new address, add a moved block.`, c.Ref.ImportID())
}
