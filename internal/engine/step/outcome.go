package step

import (
	"context"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/wait"
	"terraform-provider-kubernetes/internal/tree"
)

// An Effect says how far a write has got.
type Effect int

// The effects. A write that is InDoubt has failed, but may have taken effect in whole or in part.
const (
	NoEffect Effect = iota
	InDoubt
	Written
)

// An Outcome is what a step has done, and what is left to wait for.
type Outcome struct {
	Effect Effect
	// IsNew means that the step began as a create. That has Joined an object if it adopted or patched
	// one, and may have gone on with one that was HandedOver to it.
	IsNew, Joined, HandedOver bool

	// The rest is set only if the write has had an effect, or may have.

	Ref    kinds.Ref
	Change *intent.Change
	// Record is right for state at every moment.
	Record Record
	// Live is the object as last seen. After a failed create it is nil, unless the object is ours or may be.
	Live tree.Object
	// Generation is the one at which a CRD had the schemas that were sent, or zero.
	Generation int64

	engine    *Engine
	settings  Settings
	writer    *apply.Writer
	wait      *wait.Spec
	migration func(context.Context) (tree.Object, error)
	lingering removal.Lingering
}

func (x executor) outcomeOf(result apply.Result, err error) *Outcome {
	if err != nil && !result.InDoubt() && (result.After == nil || result.Before != nil) {
		return &Outcome{}
	}
	outcome := &Outcome{
		Effect: Written, Ref: result.Writer.Target.Ref, Change: result.Writer.Change, Live: result.After,
		engine: x.engine, settings: x.Settings, writer: result.Writer, wait: x.Settings.Wait, migration: result.FinishMigration,
	}
	if err != nil {
		outcome.Effect = InDoubt
	} else if rules := outcome.Change.Kind.Rules; rules.HasBulk(result.Sent) {
		outcome.Generation = rules.GenerationOf(result.After)
	}
	return outcome
}

func (x executor) created(result apply.Result, err error) *Outcome {
	outcome := x.outcomeOf(result, err)
	outcome.IsNew, outcome.Joined, outcome.HandedOver = true, result.Before != nil, result.HandedOver
	if outcome.Live != nil {
		outcome.Record = Record{Baseline: result.Baseline(), Asks: policy.AsksOf(outcome.Live), WaitPending: outcome.waits(), Behind: outcome.migration != nil}
	}
	return outcome
}

func (x executor) updated(result apply.Result, err error) *Outcome {
	if err != nil && !result.InDoubt() {
		return &Outcome{}
	}
	outcome := x.outcomeOf(result, err)
	record := Record{Behind: outcome.migration != nil, Failed: wait.HasFailed(result.After), Asks: policy.AsksOf(result.After)}
	switch {
	case err != nil:
		record = x.Held.Record
		record.Baseline, record.NeverWritten = outcome.Change.BaselineInDoubt(), false
	case result.Sent == nil:
		record.Baseline, record.Namesake, record.NeverWritten = result.Baseline(), x.Held.Namesake && !x.Held.AwaitsClaim(), x.Held.NeverWritten
		if record.Cluster = x.Held.Cluster; !x.WaitIsDue() {
			outcome.wait = nil
		}
	default:
		record.Baseline = result.Baseline()
	}
	record.WaitPending = outcome.waits()
	outcome.Record = record
	return outcome
}

func (o *Outcome) waits() bool { return o.wait != nil || o.Change.Kind.Rules.Lacks != nil }

// Awaits reports whether a wait block applies to the written object.
func (o *Outcome) Awaits() bool { return o.wait != nil }

// UntilUsable returns once others can build on a written object, as they can on a CRD that is served.
func (o *Outcome) UntilUsable(ctx context.Context) (err error) {
	o.Live, err = o.writer.UntilUsable(ctx, o.Live)
	o.Record.WaitPending = err != nil || o.wait != nil
	return err
}

// FinishMigration drops the old versions of a CRD, if its write has put that off.
func (o *Outcome) FinishMigration(ctx context.Context) error {
	if o.migration == nil {
		return nil
	}
	return o.engine.applier.Patiently(ctx, o.Ref, o.settings.Timeouts.Update, func() error {
		definition, err := o.migration(ctx)
		if err != nil {
			return err
		}
		o.Live, o.migration, o.Record.Behind = definition, nil, false
		return o.UntilUsable(ctx)
	})
}

// Await returns once a usable object is as its wait block asks.
func (o *Outcome) Await(ctx context.Context) (err error) {
	if o.wait != nil {
		o.Live, err = o.writer.Await(ctx, o.Live, *o.wait, o.settings.RunOnce)
		o.Record.WaitPending, o.Record.Failed = err != nil, wait.Failed(err)
	}
	return err
}

// Look reads the object once more, for a wait that has no time left.
func (o *Outcome) Look(ctx context.Context) {
	if live, _ := o.writer.Target.Object.Get(ctx); kinds.UID(live) == kinds.UID(o.Live) {
		o.Live = live
	}
}

// Settle makes all waits of a step, one after the other.
func (o *Outcome) Settle(ctx context.Context) error {
	if o.Effect != Written {
		return o.lingering.UntilGone(ctx)
	}
	if err := o.UntilUsable(ctx); err != nil {
		return err
	}
	return o.Await(ctx)
}
