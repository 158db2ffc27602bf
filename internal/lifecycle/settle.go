package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/internal/wait"
	"terraform-provider-kubernetes/morph"
)

// settle waits until a written object is of use, and then for what the
// configuration asks. It returns the object as last seen, error or not.
func (c *change) settle(ctx context.Context, written tree.Object) (live tree.Object, err error) {
	// Not even a panic may keep a written object out of state.
	err = report.Recovering(func() error {
		live, err = c.untilWanted(ctx, written)
		return err
	})
	if kinds.UID(live) != kinds.UID(written) {
		return written, err
	}
	return live, err
}

func (c *change) untilWanted(ctx context.Context, written tree.Object) (tree.Object, error) {
	live, err := c.untilUsable(ctx, written)
	if err == nil && c.waits() {
		hidden := append(c.sensitiveFields(c.config.Settings), morph.Placeholders(c.writeOnly.outline)...)
		for i, path := range hidden {
			hidden[i] = path.Pattern()
		}
		live, err = wait.For(ctx, c.Object, live, wait.Request{Spec: *c.config.Wait, Schema: c.kind.Schema, Hidden: hidden})
	}
	return live, err
}

func (c *change) untilUsable(ctx context.Context, written tree.Object) (tree.Object, error) {
	rules := c.kind.Rules
	if rules.Lacks == nil {
		return written, nil
	}
	live, err := wait.Until(ctx, c.Object, written, func(live tree.Object) (string, error) {
		if kinds.UID(live) != kinds.UID(written) {
			return "", errors.New("it was written, but the cluster deleted it before it was of use. Check that what it refers to exists")
		}
		return rules.Lacks(live)
	})
	if err != nil || rules.Defines == nil {
		return live, err
	}
	for _, kind := range rules.Defines(live) {
		if err := c.untilServed(ctx, kind); err != nil {
			return live, err
		}
	}
	c.engine.run.define(live, definition{written: time.Now()})
	return live, nil
}

func (c *change) untilServed(ctx context.Context, kind schema.GroupVersionKind) error {
	for pacer := cluster.NewPacer(); ; {
		c.Client.Forget(kind)
		_, err := c.Client.Kind(ctx, kind)
		if cluster.Reason(err) != cluster.NoKind {
			return err
		}
		report.Progress(ctx, fmt.Sprintf("Waiting for the cluster to serve %s in %s", kind.Kind, kind.GroupVersion()))
		if !pacer.Pause(ctx) {
			return fmt.Errorf("it is established, but the cluster does not serve %s in %s yet. Run again, with a longer timeout", kind.Kind, kind.GroupVersion())
		}
	}
}
