package removal

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/run"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// A survey finds the objects that deleting a container would take along.
type survey struct {
	gate     Gate
	target   target.Target
	request  Request
	contents kinds.Contents
	planning bool
}

// findings are the objects of a survey, apart from those that the run deletes itself.
type findings struct {
	// certain are those of the kind that holds data, and minor the other custom objects and the kept ones.
	// Those that Terraform has written, and whose deletion this run may still plan, are doubtful instead.
	certain, minor, doubtful report.Names
	undecided                []kinds.Identity
	// unchecked says why the kind that holds data could not be listed, if so.
	unchecked string
}

func (g Gate) surveyOf(t target.Target, request Request, live tree.Object) *survey {
	if t.Kind.Rules.Contents == nil || request.DataLoss == Allow || kinds.IsTerminating(live) {
		return nil
	}
	return &survey{gate: g, target: t, request: request, contents: t.Kind.Rules.Contents(live)}
}

// foreseeLoss checks at plan what a deletion would take along. The doubtful objects get only a warning:
// they may be another team's, but their deletion may also be planned a moment later.
func (g Gate) foreseeLoss(ctx context.Context, t target.Target, request Request, live tree.Object) error {
	s := g.surveyOf(t, request, live)
	if s == nil {
		return nil
	}
	s.planning = true
	objects, unchecked, err := s.list(ctx)
	if err != nil {
		return err
	}
	undecided := s.sort(objects).undecided
	g.Applier.Run.Await(ctx, func() bool {
		undecided = slices.DeleteFunc(undecided, func(identity kinds.Identity) bool { return isDecided(g.Applier.Run.Steps(identity)) })
		return len(undecided) == 0
	})
	found := s.sort(objects)
	if found.unchecked = unchecked; found.doubtful.Count > 0 {
		report.Warn(ctx, report.Warning{
			Summary: "Data may be lost through " + t.Ref.String() + " unless this plan deletes it first",
			Detail: fmt.Sprintf("Terraform has written objects that would go with it: %s. If this plan does not delete them too, they belong to another configuration, "+
				"and allow_data_loss decides at apply whether they are lost.", &found.doubtful),
		})
	}
	return request.DataLoss.Judge(ctx, s.loss(found))
}

// checkLoss checks at apply what a deletion would take along. A refusal is tried again for a short
// while, because another resource of this apply may be about to delete those objects.
func (g Gate) checkLoss(ctx context.Context, t target.Target, request Request, live tree.Object) error {
	s := g.surveyOf(t, request, live)
	if s == nil {
		return nil
	}
	objects, unchecked, err := s.list(ctx)
	if err != nil {
		return err
	}
	found := s.sort(objects)
	found.unchecked = unchecked
	if err = request.DataLoss.Judge(ctx, s.loss(found)); err != nil && unchecked == "" {
		return apply.NeedsDestroy.Missing(err)
	}
	return err
}

// A content is an object inside a container.
type content struct {
	identity kinds.Identity
	// byTerraform means that a resource of some configuration may have written it.
	byTerraform bool
}

func (s *survey) list(ctx context.Context) (objects []content, unchecked string, err error) {
	add := func(object tree.Object) {
		if !kinds.IsTerminating(object) {
			objects = append(objects, content{identity: kinds.RefOf(object).Identity(), byTerraform: intent.WrittenByTerraform(object, s.request.Writing.Manager)})
		}
	}
	if s.contents.Kind.Version == "" {
		return nil, "no version of the kind is served", nil
	}
	client := s.target.Object.Client
	kind, err := client.Kind(ctx, s.contents.Kind)
	if err == nil {
		err = client.Each(ctx, kind, cluster.Query{Namespace: s.contents.Namespace}, func(object tree.Object) error { add(object); return nil })
	}
	switch {
	case cluster.Reason(err) == cluster.NoKind:
		// A CRD that was never established has no objects.
		return nil, "", nil
	case err != nil && !apply.IsNoVerdict(err):
		return nil, err.Error(), nil
	case err == nil && s.contents.Namespace != "" && (s.planning || s.request.DataLoss == Refuse):
		// What has an owner is that one's to make again.
		err = client.EachCustom(ctx, s.contents.Namespace, func(object tree.Object) {
			if tree.IsZero(tree.At("metadata", "ownerReferences").Get(object)) {
				add(object)
			}
		})
	}
	return objects, "", err
}

func (s *survey) sort(objects []content) *findings {
	found, steps := &findings{}, s.gate.Applier.Run.Steps
	for _, object := range objects {
		identity := object.identity
		switch risk := riskTo(object, steps(identity), s.planning); {
		case risk == doubtful:
			found.doubtful.Add(identity.String())
			found.undecided = append(found.undecided, identity)
		case risk == certain && identity.GroupKind == s.contents.Kind.GroupKind():
			found.certain.Add(path.Join(identity.Namespace, identity.Name))
		case risk == certain:
			found.minor.Add(identity.String())
		}
	}
	return found
}

func (s *survey) loss(found *findings) Loss {
	ref, kind := s.target.Ref, s.contents.Kind.Kind
	var what []string
	switch {
	case found.unchecked != "":
		what = append(what, fmt.Sprintf("Deleting %s also deletes any %s that it holds. Whether there is one could not be checked: %s", ref, kind, report.Sentence(found.unchecked)))
	case found.certain.Count == 1:
		what = append(what, fmt.Sprintf("Deleting %s also deletes 1 %s: %s.", ref, kind, &found.certain))
	case found.certain.Count > 1:
		what = append(what, fmt.Sprintf("Deleting %s also deletes %d objects of the kind %s: %s.", ref, found.certain.Count, kind, &found.certain))
	}
	isMinor := len(what) == 0
	if found.minor.Count > 0 {
		what = append(what, fmt.Sprintf("Deleting %s also deletes custom objects that have no owner: %s.", ref, &found.minor))
	}
	if kept := s.gate.Applier.Run.Inside(s.contents, run.Steps.Kept); kept.Count > 0 {
		what = append(what, fmt.Sprintf("Deleting %s also deletes objects that their resources keep: %s.", ref, kept))
	}
	return Loss{Object: ref, What: strings.Join(what, " "), Minor: isMinor, Destroy: true}
}

// A risk says whether deleting a container loses an object inside it.
type risk int

const (
	none risk = iota
	doubtful
	certain
)

func riskTo(object content, steps run.Steps, planning bool) risk {
	switch {
	case !planning:
		return certain
	case steps.Deleted():
		return none
	case !isDecided(steps) && (steps.Plans(policy.Undecided) || object.byTerraform):
		return doubtful
	}
	return certain
}

func isDecided(steps run.Steps) bool {
	return steps.Declared() || steps.Plans(policy.Delete, policy.Leave)
}
