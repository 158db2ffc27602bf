package apply

import (
	"context"

	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/crd"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// A migration writes a CRD that drops a version, in the steps of [crd.Migration].
type migration struct {
	writer *Writer
	live   tree.Object
}

func (m migration) run(ctx context.Context, bridge tree.Object, dryRun bool) (Result, error) {
	result := Result{Before: m.live, Sent: m.writer.Change.Whole(m.live)}
	if dryRun {
		// The server would refuse the CRD as declared, so the dry run is of the bridge, the CRD that still has
		// the old versions. Its answer is not the final CRD, and is dropped.
		_, err := m.write(ctx, bridge, m.live, true)
		return result, err
	}
	steps := crd.Migration{Client: m.writer.Target.Object.Client, Live: m.live, Planned: result.Sent, Write: m.step}
	var err error
	if result.After, err = steps.Begin(ctx); err != nil {
		return result, err
	}
	if !m.writer.request.PostponeMigration || !steps.TargetIsNew() {
		var finished tree.Object
		if finished, err = steps.Finish(ctx); err == nil {
			result.After = finished
			return result, nil
		}
		if !m.writer.request.PostponeMigration || cluster.Reason(err) != cluster.WebhookDown {
			return result, err
		}
	}
	result.FinishMigration = steps.Finish
	return result, nil
}

// step writes one of the CRD's forms. From the first on, a failure leaves the change half made.
func (m migration) step(ctx context.Context, body tree.Object) (tree.Object, error) {
	live, err := m.writer.reread(ctx, kinds.UID(m.live))
	if err != nil {
		return nil, err
	}
	result, err := m.write(ctx, body, live, false)
	if err == nil {
		*m.writer.inDoubt = true
	}
	return result.After, err
}

// write sends body in the place of the manifest.
func (m migration) write(ctx context.Context, body, live tree.Object, dryRun bool) (Result, error) {
	w, config := *m.writer, m.writer.request.Config
	config.Manifest, config.Stamp = body, w.Change.Stamp
	var err error
	if w.Change, err = intent.NewChange(w.Target.Kind, config, w.request.Prior); err != nil {
		return Result{}, err
	}
	return w.overwriteAtOnce(ctx, live, dryRun)
}
