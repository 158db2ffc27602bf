package bundle

import (
	"context"

	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/manifest/forecast"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/report/mask"
	"terraform-provider-kubernetes/internal/tree"
)

// A member is one object's part in a change. It is declared, or in state, or both.
type member struct {
	step.Object
	// item is nil for an object that leaves, and stored for a new one.
	item   *item
	stored *stored
	masker mask.Masker
	// isOutlined means that its entry is shortened.
	isOutlined bool
	selection  forecast.Selection
	// restarts is the counter in its pod template, and withoutCounter its manifest before that was put in.
	withoutCounter tree.Object
	restarts       int
	wave           int
	// left is what a hook has left in the cluster. Its ID is empty until it has a name.
	left record
	// limits bound the waits for this object, within the bundle's own timeouts.
	limits step.Timeouts
	// settled means that the configuration has not changed for this object since the manifests in state.
	settled bool
	// isRenderedAnew means that the chart has been rendered at another time than for the state.
	isRenderedAnew bool

	// fate is what a refresh has found.
	fate step.Fate
	// plan is what was found out about the member, and step what the apply does about it.
	plan step.Plan
	step plannedStep
	// changes names the fields that the takeover of a Helm release changes.
	changes []string
	// done is what the apply has made of the step.
	done *step.Outcome
}

// A plannedStep is a step, with its place among the others where only the plan can tell that.
type plannedStep struct {
	step.Step
	// IsUndefined means that nobody serves or declares the object's kind yet.
	IsUndefined bool `json:"undefined,omitempty"`
	// After has the keys of the leaving objects that must be gone first.
	After []string `json:"after,omitempty"`
}

// stored is one object as it stands in state.
type stored struct {
	key    string
	record record
	entry  string
}

func (m *member) key() string {
	if m.item == nil {
		return m.stored.key
	}
	return m.item.key
}

func (m *member) ref() kinds.Ref {
	if m.Held == nil || m.item != nil && m.item.hook != nil {
		return m.item.ref
	}
	ref := m.Held.Ref
	if m.item != nil {
		ref.APIVersion = m.item.ref.APIVersion
	}
	return ref
}

// manifests returns the configured manifest, and that in state, as far as the member has them.
func (m *member) manifests() (manifests []tree.Object) {
	if m.item != nil {
		manifests = append(manifests, m.item.manifest)
	}
	if m.Held != nil {
		manifests = append(manifests, m.Held.Manifest)
	}
	return manifests
}

// within calls work with a context whose messages name the member and hide its secrets.
func (m *member) within(ctx context.Context, work func(context.Context) error) error {
	scope := report.Scope{Subject: m.ref().String(), Action: m.step.Action}
	if m.item != nil {
		scope.Origin = m.item.origin
	}
	return report.Within(ctx, scope, func(ctx context.Context) error {
		for _, manifest := range m.manifests() {
			m.masker.Conceal(ctx, manifest)
		}
		return work(ctx)
	})
}

// planned returns a member's entry once it is applied, and the counters of its masks. A create's two
// plans share no state, so its counters begin anew.
func (m *member) planned(isCreate bool) (entry string, revisions map[string]int) {
	if isCreate && m.withoutCounter != nil {
		return entryOf(m.shown(m.withoutCounter, nil, nil), ""), nil
	}
	if !isCreate && m.Held != nil {
		revisions = m.masker.Revise(m.stored.record.Revisions, m.before(), m.item.manifest)
	}
	return entryOf(m.shown(m.item.manifest, revisions, nil), ""), revisions
}
