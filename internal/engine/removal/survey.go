package removal

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/run"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// A Survey has the objects that deleting a Namespace or a CRD would take along. That of any other kind has none.
type Survey struct {
	run      *run.Run
	request  Request
	contents kinds.Contents
	planning bool

	objects []content
	// unchecked says why the kind that holds data could not be listed, if so.
	unchecked string
}

// Contents selects what would go. The survey may be nil.
func (s *Survey) Contents() kinds.Contents {
	if s == nil {
		return kinds.Contents{}
	}
	return s.contents
}

// A content is an object inside a container.
type content struct {
	identity kinds.Identity
	// byTerraform means that a resource of some configuration may have written it.
	byTerraform bool
	// isBystander means that it holds no data, so that it is only named, unless an earlier apply has kept it.
	isBystander, wasKept bool
}

func (g Gate) survey(ctx context.Context, t target.Target, request Request, live tree.Object, planning bool) (*Survey, error) {
	s := &Survey{run: g.Applier.Run, request: request, planning: planning}
	if t.Kind.Rules.Contents == nil || kinds.IsTerminating(live) {
		return s, nil
	}
	s.contents = t.Kind.Rules.Contents(live)
	if request.AllowsLoss {
		if planning {
			_ = s.listBystanders(ctx, t.Object.Client) // Only a warning is at stake.
		}
		return s, nil
	}
	if err := s.listBystanders(ctx, t.Object.Client); err != nil {
		return s, err
	}
	return s, s.listData(ctx, t.Object.Client)
}

func (s *Survey) listBystanders(ctx context.Context, client *cluster.Client) error {
	if s.contents.Namespace == "" {
		return nil
	}
	for _, kind := range kinds.Bystanders {
		// Whoever may not list them is not told of them.
		if err := s.list(report.Muted(ctx), client, kind, func(object tree.Object) { s.addOwnerless(object, true) }); apply.IsNoVerdict(err) {
			return err
		}
	}
	return nil
}

func (s *Survey) listData(ctx context.Context, client *cluster.Client) error {
	if s.contents.Kind.Version == "" {
		s.unchecked = "no version of the kind is served"
		return nil
	}
	err := s.list(ctx, client, s.contents.Kind, func(object tree.Object) { s.add(object, false) })
	switch {
	case cluster.Reason(err) == cluster.NoKind:
		// A CRD that was never established has no objects.
		return nil
	case err != nil && !apply.IsNoVerdict(err):
		s.unchecked = err.Error()
		return nil
	case err == nil && s.contents.Namespace != "":
		return client.EachCustom(ctx, s.contents.Namespace, func(object tree.Object) { s.addOwnerless(object, false) })
	}
	return err
}

func (s *Survey) list(ctx context.Context, client *cluster.Client, of schema.GroupVersionKind, visit func(tree.Object)) error {
	kind, err := client.Kind(ctx, of)
	if err != nil {
		return err
	}
	return client.Each(ctx, kind, cluster.Query{Namespace: s.contents.Namespace}, func(object tree.Object) error { visit(object); return nil })
}

// addOwnerless passes over an object that has an owner, which is that one's to make again.
func (s *Survey) addOwnerless(object tree.Object, isBystander bool) {
	if tree.IsZero(tree.At("metadata", "ownerReferences").Get(object)) && !kinds.IsRecordOfBundle(object) {
		s.add(object, isBystander)
	}
}

func (s *Survey) add(object tree.Object, isBystander bool) {
	if !kinds.IsTerminating(object) {
		s.objects = append(s.objects, content{
			identity: kinds.RefOf(object).Identity(), byTerraform: intent.WrittenByTerraform(object, s.request.Writing.Manager), isBystander: isBystander,
			wasKept: ownership.KeptByManifest(object) || policy.WasKept(ownership.StampOf(object), policy.AsksOf(object)),
		})
	}
}

// awaitPlans gives the resources that may hold the objects the time to be planned.
func (s *Survey) awaitPlans(ctx context.Context) {
	undecided := slices.Clone(s.objects)
	s.run.AwaitBriefly(ctx, func() bool {
		undecided = slices.DeleteFunc(undecided, func(object content) bool { return s.riskTo(object) != doubtful })
		return len(undecided) == 0
	})
}

// A risk says whether deleting a container loses an object inside it.
type risk int

const (
	none risk = iota
	// doubtful objects may be another team's, but their deletion may also be planned a moment later.
	doubtful
	certain
)

func (s *Survey) riskTo(object content) risk {
	switch steps := s.run.Steps(object.identity); {
	case !s.planning:
		return certain
	case steps.Deleted():
		return none
	case !steps.Declared() && !steps.Plans(policy.Delete, policy.Leave) && (steps.Plans(policy.Undecided) || object.byTerraform):
		return doubtful
	}
	return certain
}
