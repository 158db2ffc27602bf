package step

import (
	"context"

	"terraform-provider-kubernetes/internal/engine/run"
	"terraform-provider-kubernetes/internal/tree"
)

// HandOver takes the place of a deletion that the create of a replacement follows. The object stays,
// until that create has turned out not to want it.
func (e *Engine) HandOver(ctx context.Context, o Object, successor run.Successor) error {
	e.Run.Applying.Store(true)
	request, err := e.removal(ctx, o)
	if err != nil {
		return err
	}
	return e.gate.HandOver(ctx, request, successor)
}

// AfterCreate deletes what was handed over to a create and has proved unwanted. If the create has
// failed, it names what is left over.
func (e *Engine) AfterCreate(ctx context.Context, manifest tree.Object, outcome *Outcome) {
	if outcome == nil || outcome.Effect != Written && !outcome.HandedOver {
		e.gate.AfterFailedCreate(ctx, manifest)
		return
	}
	e.Run.Handovers.Created(outcome.Ref, manifest)
	e.gate.AfterCreate(ctx, outcome.Ref)
}
