package lifecycle

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

const (
	defaultTimeout = 10 * time.Minute
	// outagePatience is how long an apply sits out an outage unless a timeout is set.
	outagePatience = 2 * time.Minute
)

func withTimeout(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeout(cluster.WithPatience(ctx, cmp.Or(timeout, outagePatience)), cmp.Or(timeout, defaultTimeout))
}

// An Outcome is what state should hold after an apply, whether or not it failed.
type Outcome struct {
	Outputs
	Memory Memory
	// Unwritten means that the arguments in state stay as they were.
	Unwritten bool
	// SensitiveFields, unless nil, takes the place of that argument all the same.
	SensitiveFields tree.Paths
}

// Update carries out a planned update. It returns an outcome beside any error.
func (e *Engine) Update(ctx context.Context, prior, planned Resource) (Outcome, error) {
	if isQuiet(&prior, &planned) {
		return Outcome{Outputs: prior.Outputs, Memory: prior.Memory}, nil
	}
	ctx, cancel := withTimeout(ctx, planned.Timeouts.Update)
	defer cancel()
	var c *change
	var x exchange
	err := e.throughGaps(ctx, prior.Ref(), planned.Timeouts.Update, func() error {
		prepared, err := e.prepare(ctx, &prior, &planned)
		if err == nil {
			c = prepared
			x, err = c.update(ctx)
		}
		return err
	})
	if err != nil {
		return afterFailure(c, &prior), inServersWords(err)
	}
	live, err := c.settle(ctx, x.answer)
	outcome := c.outcome(x, live)
	outcome.Memory.WaitPending = err != nil && planned.Wait != nil
	return outcome, err
}

// update returns an exchange with nothing sent if only state changes.
func (c *change) update(ctx context.Context) (exchange, error) {
	live, err := c.reread(ctx, c.prior.uid())
	if err != nil || !c.writes() {
		return exchange{answer: live}, err
	}
	return c.exclusively(func() (exchange, error) {
		x, err := c.overwrite(ctx, live, false)
		return x, withRemedy(err, "The plan could not tell. Plan again, and see replace_on_immutable.")
	})
}

// exclusively makes a write, unless this run has written the object under the
// same manager: each apply would then remove what the other sent.
func (c *change) exclusively(send func() (exchange, error)) (exchange, error) {
	history := c.history()
	history.writing.Lock()
	defer history.writing.Unlock()
	if history.wrote(func(w write) bool { return w.manager == c.config.Manager }) {
		return exchange{}, fmt.Errorf("another resource of this apply has already written it as the field manager %q, "+
			`and each would undo the other. Keep one of them, or make this one ownership = "patch" with a field_manager name of its own`,
			c.config.Manager)
	}
	x, err := send()
	if err == nil {
		history.lastUID.Store(kinds.UID(x.answer))
		history.writes = append(history.writes, write{manager: c.config.Manager, uid: kinds.UID(x.answer), whole: c.config.Ownership != Patch})
	}
	return x, err
}

// outcome fills the planned outputs from the object as it was last seen.
func (c *change) outcome(x exchange, live tree.Object) Outcome {
	shaped := c.shape(live, c.config.Settings)
	frame(shaped, c.declared, c.config.Settings)
	actual := c.view(c.config.Settings, c.declared, c.writeOnly.outline).outputs(shaped)
	public, _ := actual.Object.(tree.Object)
	outputs := Outputs{Object: morph.Fill(c.config.Object, public, c.kind.Schema), SensitiveObject: c.config.SensitiveObject}
	if tree.IsUnknown(outputs.SensitiveObject) {
		outputs.SensitiveObject = actual.SensitiveObject
	}
	if x.sent == nil {
		return Outcome{Outputs: outputs, Memory: c.prior.Memory}
	}
	if x.reenacted != nil {
		x.answer = x.reenacted
	}
	return Outcome{Outputs: outputs, Memory: Memory{Format: memoryFormat, Accepted: c.accepted(x.sent, x.answer), WriteOnly: c.writeOnly.outline}}
}
