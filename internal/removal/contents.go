package removal

import (
	"context"
	"fmt"
	"path"
	"slices"

	"terraform-provider-kubernetes/internal/action"
	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/intent"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/run"
	"terraform-provider-kubernetes/internal/target"
	"terraform-provider-kubernetes/internal/tree"
)

// contents are the objects with data that a deletion would take along.
type contents struct {
	kind string
	// certain are the objects that this run does not delete itself. doubtful are those that Terraform has
	// written, and whose deletion this run may still plan.
	certain, doubtful report.Names
	// undecided has all the doubtful ones.
	undecided []kinds.Identity
	// unchecked says why they could not be listed, if so.
	unchecked string
}

// foreseeLoss checks at plan what a deletion would take along, apart from the objects that this run
// has planned to delete. Other objects that Terraform has written get only a warning: they may be
// another team's, but their deletion may also be planned a moment later.
func (g Gate) foreseeLoss(ctx context.Context, t target.Target, request Request, live tree.Object) error {
	found, err := g.contentsOf(ctx, t, request, live, true)
	if err == nil && found.doubtful.Count > 0 {
		g.Applier.Run.Await(ctx, func() bool {
			found.undecided = slices.DeleteFunc(found.undecided, func(identity kinds.Identity) bool { return isDecided(g.Applier.Run.Steps(identity)) })
			return len(found.undecided) == 0
		})
		found, err = g.contentsOf(ctx, t, request, live, true)
	}
	if err != nil {
		return err
	}
	if found.doubtful.Count > 0 {
		report.Warn(ctx, report.Warning{
			Summary: "Data may be lost through " + t.Ref.String() + " unless this plan deletes it first",
			Detail: fmt.Sprintf("Terraform has written %s that would go with it: %s. If this plan does not delete them too, they belong to another configuration, "+
				"and allow_data_loss decides at apply whether they are lost.", found.count(found.doubtful), &found.doubtful),
		})
	}
	return request.DataLoss.Judge(ctx, found.loss(t.Ref))
}

// checkLoss checks at apply what a deletion would take along. A refusal is tried again for a short
// while, because another resource of this apply may be about to delete those objects.
func (g Gate) checkLoss(ctx context.Context, t target.Target, request Request, live tree.Object) error {
	found, err := g.contentsOf(ctx, t, request, live, false)
	if err != nil {
		return err
	}
	if err = request.DataLoss.Judge(ctx, found.loss(t.Ref)); err != nil && found.unchecked == "" {
		return apply.NeedsDestroy.Missing(err)
	}
	return err
}

func (g Gate) contentsOf(ctx context.Context, t target.Target, request Request, live tree.Object, planning bool) (*contents, error) {
	if t.Kind.Rules.Contents == nil || request.DataLoss == Allow || kinds.IsTerminating(live) {
		return &contents{}, nil
	}
	selected := t.Kind.Rules.Contents(live)
	found := &contents{kind: selected.Kind.Kind}
	if selected.Kind.Version == "" {
		found.unchecked = "no version of the kind is served"
		return found, nil
	}
	kind, err := t.Object.Client.Kind(ctx, selected.Kind)
	if err == nil {
		err = t.Object.Client.Each(ctx, kind, cluster.Query{Namespace: selected.Namespace}, func(object tree.Object) error {
			g.sort(found, object, request, planning)
			return nil
		})
	}
	switch reason := cluster.Reason(err); {
	case reason == cluster.NoKind:
		// A CRD that was never established has no objects.
	case err != nil && !apply.IsNoVerdict(err):
		found.unchecked = err.Error()
	case err != nil:
		return nil, err
	}
	return found, nil
}

func (g Gate) sort(found *contents, object tree.Object, request Request, planning bool) {
	ref := kinds.RefOf(object)
	name := path.Join(ref.Namespace, ref.Name)
	switch riskTo(object, g.Applier.Run.Steps(ref.Identity()), request.Writing.Manager, planning) {
	case doubtful:
		found.doubtful.Add(name)
		found.undecided = append(found.undecided, ref.Identity())
	case certain:
		found.certain.Add(name)
	}
}

// A risk says whether deleting a container loses an object inside it.
type risk int

const (
	none risk = iota
	doubtful
	certain
)

func riskTo(object tree.Object, steps run.Steps, manager string, planning bool) risk {
	switch {
	case kinds.IsTerminating(object), planning && steps.Plans(action.Delete, action.Replace):
		return none
	case planning && !isDecided(steps) && (steps.Plans(action.Undecided) || intent.WrittenByTerraform(object, manager)):
		return doubtful
	}
	return certain
}

func isDecided(steps run.Steps) bool {
	return steps.Declared() || steps.Plans(action.Delete, action.Leave)
}

func (c *contents) count(names report.Names) string {
	if names.Count == 1 {
		return "1 " + c.kind
	}
	return fmt.Sprintf("%d objects of the kind %s", names.Count, c.kind)
}

func (c *contents) loss(ref kinds.Ref) Loss {
	loss := Loss{Object: ref, Destroy: true}
	switch {
	case c.unchecked != "":
		loss.What = fmt.Sprintf("Deleting %s also deletes any %s that it holds. Whether there is one could not be checked: %s", ref, c.kind, report.Sentence(c.unchecked))
	case c.certain.Count > 0:
		loss.What = fmt.Sprintf("Deleting %s also deletes %s: %s.", ref, c.count(c.certain), &c.certain)
	}
	return loss
}
