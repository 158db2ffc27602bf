package bundle

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart"
	"terraform-provider-kubernetes/internal/report"
)

// Release returns the state of a bundle that takes a Helm release over. A refresh fills it in.
func Release(name string) Memory {
	return Memory{Stamp: kinds.NewStamp().InBundle(name), FromHelm: true}
}

func (e *Engine) recordsOf(state *Resource) (chart.Records, error) {
	client, err := e.steps.Cluster()
	return chart.Records{Client: client, Name: state.Name, Namespace: cmp.Or(state.Namespace, kinds.DefaultNamespace)}, err
}

// readRelease makes Helm's record the render, and its objects the inventory. It shows none of them, because it
// does not know what the configuration masks.
func (e *Engine) readRelease(ctx context.Context, prior *Resource) (*Resource, error) {
	records, err := e.recordsOf(prior)
	if err != nil {
		return nil, fmt.Errorf("a Helm release is taken over only from a cluster that is known at plan: %w", err)
	}
	render, err := records.Read(ctx)
	if err != nil {
		return nil, err
	}
	state := &Resource{Name: prior.Name, Namespace: prior.Namespace, Memory: Memory{FromHelm: true, Render: e.pack(render)}}
	c := e.newChange(nil, state)
	found, stamp := c.newTally(), prior.Memory.Stamp
	var resume sync.Once
	err = forMembers(ctx, c.declared, func(ctx context.Context, m *member) error {
		t, live, err := e.steps.Cluster.Find(ctx, m.item.ref)
		if earlier := ownership.StampOf(live); earlier.Bundle() == prior.Name {
			// A release that went back to Helm still bears it.
			resume.Do(func() { stamp = earlier })
		}
		if live != nil {
			taken := step.Record{Baseline: intent.Baseline{TakeOver: true, Authors: ownership.Authors(live)}}
			found.put(m.key(), record{Record: taken, ID: t.Ref.ImportID(), UID: kinds.UID(live), Phase: m.phase(), Drifted: true}, "")
		}
		return err
	})
	state = found.into(state)
	state.Objects, state.Memory.Stamp, state.Memory.FromHelm, state.Memory.Refreshed = nil, stamp, true, true
	e.instances.meet(state, true)
	return state, cmp.Or(c.faults, err)
}

func (c *change) takesOver() bool { return c.prior != nil && c.prior.Memory.FromHelm }

// takeRelease comes before any write, so that Helm and the bundle never both have the objects.
func (c *change) takeRelease(ctx context.Context) error {
	if !c.takesOver() {
		return nil
	}
	records, err := c.engine.recordsOf(c.prior)
	if err != nil {
		return err
	}
	return records.Relabel(ctx, intent.DefaultManager)
}

// warnOfTakeover names what the first apply changes, since the plan shows every object as new.
func (d *decider) warnOfTakeover(ctx context.Context) {
	c := d.change
	var lines []string
	for _, m := range slices.Concat(c.declared, c.leaving) {
		switch {
		case m.item == nil:
			lines = append(lines, fmt.Sprintf("%s leaves the release", m.ref()))
		case len(m.changes) > 0:
			lines = append(lines, fmt.Sprintf("%s: %s", m.ref(), strings.Join(m.changes, ", ")))
		case m.IsNew() && m.plan.Found == nil:
			lines = append(lines, fmt.Sprintf("%s is created", m.ref()))
		}
	}
	if !c.takesOver() || d.isSecond || len(lines) == 0 {
		return
	}
	why := "The cluster differs from what the bundle declares."
	if c.isUpgrade {
		why = "The configuration is not what Helm has recorded, so this is an upgrade. " +
			"To change nothing, first apply the release's own chart and values."
	}
	report.Warn(ctx, report.Warning{
		Summary: "Taking over the Helm release " + c.prior.Name + " changes objects",
		Detail:  why + "\n\n" + strings.Join(lines, "\n"),
	})
}

func warnOfForgetting(ctx context.Context, state *Resource) {
	report.Warn(ctx, report.Warning{
		Summary: "The Helm release " + state.Name + " stays installed",
		Detail:  "No apply has taken it over yet, so it only leaves state. Remove it with helm uninstall.",
	})
}
