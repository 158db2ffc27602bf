package release

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"
	"sync"

	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/bundle/contents"
	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// FromHelm returns the private state of a bundle that takes a Helm release over. A refresh fills it in.
func FromHelm(namespace, name string) state.Memory {
	return state.Memory{Stamp: kinds.NewStamp().InBundle(namespace, name), FromHelm: true}
}

func (m Manager) recordsOf(r *state.Resource) (chart.Records, error) {
	client, err := m.Steps.Cluster()
	return chart.Records{Client: client, Name: r.Name, Namespace: cmp.Or(r.Namespace, kinds.DefaultNamespace)}, err
}

// ReadRecord makes Helm's record the render, and its objects the inventory. It shows none of them, because it
// does not know what the configuration masks.
func (m Manager) ReadRecord(ctx context.Context, prior *state.Resource) (*state.Resource, error) {
	records, err := m.recordsOf(prior)
	if err != nil {
		return nil, fmt.Errorf("a Helm release is taken over only from a cluster that is known at plan: %w", err)
	}
	render, err := records.Read(ctx)
	if err != nil {
		return nil, err
	}
	read := &state.Resource{Config: contents.Config{Name: prior.Name, Namespace: prior.Namespace}, Memory: state.Memory{FromHelm: true, Render: m.Reader.Pack(render)}}
	set := m.Pair(nil, read, change.Situation{})
	found, stamp := set.NewTally(), prior.Memory.Stamp
	var resume sync.Once
	err = change.ForEach(ctx, set.Declared, func(ctx context.Context, o *change.Object) error {
		t, live, err := m.Steps.Cluster.Find(ctx, o.Ref)
		if earlier := ownership.StampOf(live); earlier.NamesTheSame(set.Stamp) && earlier != earlier.Ended() {
			// A release that went back to Helm still bears it.
			resume.Do(func() { stamp = earlier })
		}
		if live != nil {
			taken := step.Record{Baseline: intent.Baseline{TakeOver: true, Authors: ownership.Authors(live)}, Asks: policy.AsksOf(live)}
			found.Put(o.Key, state.Record{Record: taken, ID: t.Ref.ImportID(), UID: kinds.UID(live), Phase: o.Phase, Drifted: true}, "")
		}
		return err
	})
	read = found.Into(read)
	read.Deletions = map[string]string{}
	for key := range read.Objects {
		// A destroy only forgets the release.
		read.Deletions[key] = string(policy.Never)
	}
	read.Objects, read.Memory.Stamp, read.Memory.FromHelm, read.Memory.Refreshed = nil, stamp, true, true
	return read, cmp.Or(set.Contents.Faults, err)
}

// repeatRecord renders the chart with the generated values of Helm's record, and says whether that gives its objects.
func (m Manager) repeatRecord(ctx context.Context, prior, config *state.Resource, record *chart.Render) (state.Rendering, error) {
	next, err := m.Renderer.Render(ctx, config.Release(), chartsCluster{Manager: m, prior: prior, config: config}, record, chart.Takeover)
	if err != nil {
		return state.Rendering{}, err
	}
	done := state.Rendering{Render: m.Reader.Pack(next), Stands: next.Stands}
	if config.Kustomization != nil {
		// The record has what a post-renderer has made of the objects, so it is compared with what the kustomization does.
		patched := m.After(prior, config, change.Situation{Rendering: done}).Contents
		done.Stands = len(next.Losses) == 0 && !patched.Partial && maps.EqualFunc(ofTemplates(m.Read(prior)), ofTemplates(patched),
			func(a, b *contents.Item) bool { return tree.Equal(a.Manifest, b.Manifest) })
	}
	return done, nil
}

// ofTemplates returns the objects that a chart's templates render, but for the hooks, which Helm 3 shows to no post-renderer.
func ofTemplates(c *contents.Contents) map[string]*contents.Item {
	items := maps.Clone(c.Items)
	maps.DeleteFunc(items, func(_ string, it *contents.Item) bool { return it.InCRDs || it.Hook != nil })
	return items
}

// Take comes before any write, so that Helm and the bundle never both have the objects.
func (m Manager) Take(ctx context.Context, set *change.Set) error {
	if !set.TakesOver() {
		return nil
	}
	records, err := m.recordsOf(set.Prior)
	if err != nil {
		return err
	}
	recorded, err := m.Reader.Unpack(set.Prior.Render())
	if err != nil {
		return err
	}
	return records.Relabel(ctx, recorded.Revision, intent.DefaultManager)
}

// DeleteRecords ends the destroy of a release that was taken over. The records stay with the software, if that does.
func (m Manager) DeleteRecords(ctx context.Context, set *change.Set) error {
	prior := set.Prior
	if !prior.HasChart() || set.IsReplaced || prior.Memory.Shared || prior.Arguments.Deletion == removal.Keep {
		return nil
	}
	records, err := m.recordsOf(prior)
	if err != nil {
		return err
	}
	return records.Delete(ctx)
}

// WarnOfTakeover has a line for each object that the first apply changes, since the plan shows them all as new.
func WarnOfTakeover(ctx context.Context, set *change.Set, lines []string) {
	if len(lines) == 0 {
		return
	}
	why := "The cluster differs from what the bundle declares."
	if set.IsUpgrade {
		why = "The configuration is not what Helm has recorded, so this is an upgrade. " +
			"To change nothing, first apply the release's own chart and values."
	}
	report.Warn(ctx, report.Warning{
		Summary: "Taking over the Helm release " + set.Prior.Name + " changes objects",
		Detail:  why + "\n\n" + strings.Join(lines, "\n"),
	})
}

// WarnOfForgetting is for the destroy of a release that no apply has taken over.
func WarnOfForgetting(ctx context.Context, prior *state.Resource) {
	report.Warn(ctx, report.Warning{
		Summary: "The Helm release " + prior.Name + " stays installed",
		Detail:  "No apply has taken it over yet, so it only leaves state. Remove it with helm uninstall.",
	})
}
