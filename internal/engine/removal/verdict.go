package removal

import (
	"context"
	"fmt"
	"path"
	"strings"

	"terraform-provider-kubernetes/internal/engine/run"
	"terraform-provider-kubernetes/internal/report"
)

// findings are the objects of a survey, apart from those that the run deletes itself.
type findings struct {
	// data are those of the kind that is sure to hold some, and custom the other custom objects.
	data, custom, kept, doubtful, bystanders report.Names
}

func (s *Survey) findings() *findings {
	found := &findings{}
	for _, object := range s.objects {
		switch risk, identity := s.riskTo(object), object.identity; {
		case risk == none:
		case object.isBystander && object.wasKept && !s.request.AllowsLoss:
			found.kept.Add(identity.String())
		case object.isBystander:
			found.bystanders.Add(identity.String())
		case risk == doubtful:
			found.doubtful.Add(identity.String())
		case identity.GroupKind == s.contents.Kind.GroupKind():
			found.data.Add(path.Join(identity.Namespace, identity.Name))
		default:
			found.custom.Add(identity.String())
		}
	}
	return found
}

// KeepItToo is the way out where a container would take kept objects along.
const KeepItToo = `Give the Namespace or CRD deletion_policy = "keep" too, and apply that first. ` +
	"If it is a kubernetes_manifest, allow_data_loss = true deletes it with all that it holds"

// Judge fails if the deletion would lose data without consent. It warns of what else goes along, and of
// what a plan cannot tell, which the apply checks again. The survey may be nil.
func (s *Survey) Judge(ctx context.Context) error {
	if s == nil {
		return nil
	}
	if kept := s.run.Inside(s.contents, run.Steps.Kept); kept.Count > 0 && !s.request.TakesKept {
		return fmt.Errorf("deleting it also deletes objects that their resources keep: %s. %s", kept, KeepItToo)
	}
	found, ref := s.findings(), s.request.Ref.String()
	if found.bystanders.Count > 0 && s.planning {
		report.Warn(ctx, report.Warning{
			Summary: "Other objects go with " + ref,
			Detail:  fmt.Sprintf("Deleting it also deletes these Secrets and workloads, which have no owner: %s.", &found.bystanders),
		})
	}
	if found.doubtful.Count > 0 {
		report.Warn(ctx, report.Warning{
			Summary: ref + " may not be deleted",
			Detail: fmt.Sprintf("Terraform has written objects that would go with it: %s. If this plan does not delete them too, they belong to another configuration, "+
				"and the apply stops here unless allow_data_loss is set.", &found.doubtful),
		})
	}
	return s.loss(found).Refusal()
}

func (s *Survey) loss(found *findings) Loss {
	ref, kind := s.request.Ref, s.contents.Kind.Kind
	var what []string
	switch {
	case s.unchecked != "":
		what = append(what, fmt.Sprintf("Deleting %s also deletes any %s that it holds. Whether there is one could not be checked: %s", ref, kind, report.Sentence(s.unchecked)))
	case found.data.Count == 1:
		what = append(what, fmt.Sprintf("Deleting %s also deletes 1 %s: %s.", ref, kind, &found.data))
	case found.data.Count > 1:
		what = append(what, fmt.Sprintf("Deleting %s also deletes %d objects of the kind %s: %s.", ref, found.data.Count, kind, &found.data))
	}
	if found.custom.Count > 0 {
		what = append(what, fmt.Sprintf("Deleting %s also deletes custom objects that have no owner: %s.", ref, &found.custom))
	}
	if found.kept.Count > 0 {
		what = append(what, fmt.Sprintf("Deleting %s also deletes objects that an earlier apply has kept: %s.", ref, &found.kept))
	}
	return Loss{What: strings.Join(what, " "), Destroy: true}
}
