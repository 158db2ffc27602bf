package bundle

import (
	"context"

	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// A member is one object's part in a change. It is declared, or in state, or both.
type member struct {
	// item is nil for an object that leaves.
	item     *item
	settings settings
	masker   masker

	// held is nil for a new object.
	held *held
	// settled means that the configuration has not changed for this object since the manifests in state.
	settled bool
}

// held is what state has of one object.
type held struct {
	key    string
	record record
	// ref is that of the record, parsed once.
	ref   kinds.Ref
	entry string
	// manifest is what was last applied, as far as state tells.
	manifest tree.Object
	settings settings
}

func (m *member) ref() kinds.Ref {
	if m.held == nil {
		return m.item.ref
	}
	ref := m.held.ref
	if m.item != nil {
		ref.APIVersion = m.item.ref.APIVersion
	}
	return ref
}

func (m *member) phase() kinds.Phase {
	if m.item == nil {
		return m.held.record.Phase
	}
	return m.item.phase
}

// within calls work with a context whose messages name the member and hide its secrets.
func (m *member) within(ctx context.Context, work func(context.Context) error) error {
	scope := report.Scope{Subject: m.ref().String()}
	if m.item != nil {
		scope.Origin = m.item.origin
	}
	return report.Within(ctx, scope, func(ctx context.Context) error {
		if m.item != nil {
			m.masker.conceal(ctx, m.item.manifest)
		}
		if m.held != nil {
			m.masker.conceal(ctx, m.held.manifest)
		}
		return work(ctx)
	})
}

// isNew reports whether the member's object has to be created.
func (m *member) isNew() bool { return m.held == nil || m.held.record.Gone || m.held.record.UID == "" }

// revisions returns the counters of the member's masks once it is applied.
func (m *member) revisions() map[string]int {
	if m.held == nil {
		return nil
	}
	return m.masker.revise(m.held.record.Revisions, m.held.manifest, m.item.manifest)
}
