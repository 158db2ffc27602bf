package release

import (
	"context"
	"fmt"

	"github.com/opencontainers/go-digest"

	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/engine/note"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/report"
)

// Each of Terraform's two plans resolves a range of versions by itself. If they differ, Terraform stops and blames
// the provider, so a note lets the second plan name the cause. It cannot choose the version by that note: the plan
// of a create may be a first one, which would then be held to the version of a plan that was never applied.

// versionNote returns the note on a change's range, and the version that this has come to. That is empty unless
// the change has asked a repository to choose one.
func (m Manager) versionNote(set *change.Set) (_ note.Note, version string) {
	config, next := set.Config, set.Contents.Render
	if set.Rendering.Render == nil || next == nil || next.Resolved == "" || next.Resolved == config.Chart.Source.Version {
		return note.Note{}, ""
	}
	if last, _ := m.Reader.Unpack(set.Prior.Render()); last != nil && last.Wanted == next.Wanted {
		return note.Note{}, ""
	}
	id := digest.FromString(fmt.Sprintln(config.Namespace, config.Name, config.Chart.Source.Repository, next.Wanted))
	return note.Resolved.About(id.Encoded()), next.Resolved
}

// CheckVersion holds the version that a plan has found against that of the plan before.
func (m Manager) CheckVersion(ctx context.Context, set *change.Set, occasion policy.Occasion) error {
	n, version := m.versionNote(set)
	planned, exists := n.Read()
	if n.Leave(report.Muted(ctx), version); !exists || planned == version || occasion == policy.FirstPlan {
		return nil
	}
	cause := fmt.Sprintf("the newest version that chart.version allows is now %s, and the last plan found %s", version, planned)
	if occasion == policy.SecondPlan {
		return fmt.Errorf("%s, so the bundle was not changed. Plan again, or give an exact version", cause)
	}
	report.Warn(ctx, report.Warning{
		Summary: "The chart of the bundle " + set.Config.Name + " has another version",
		Detail:  report.Capitalised(cause) + ". If this is the apply of that plan, Terraform stops before the bundle is changed. In that case, plan again.",
	})
	return nil
}

// ForgetVersion is for the apply, after which state holds the version.
func (m Manager) ForgetVersion(set *change.Set) {
	n, _ := m.versionNote(set)
	n.Remove()
}
