package bundle

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/hook"
)

// An apply goes by waves, and within each by phases. Deletions go the other way round.

func inOrder(a, b *member) int {
	return cmp.Or(cmp.Compare(a.wave, b.wave), a.phase().Compare(b.phase()), cmp.Compare(a.key(), b.key()))
}

func inDeletionOrder(a, b *member) int { return inOrder(b, a) }

func (m *member) phase() kinds.Phase {
	switch {
	case m.step.IsUndefined:
		return kinds.Undefined
	case m.item != nil:
		return m.item.phase
	case !kinds.BuiltIn(m.Held.Ref.GroupKind().Group):
		// Its operator may be among the workloads, wherever its CRD is.
		return kinds.OwnKinds
	}
	return m.stored.record.Phase
}

// inPhases cuts members that are in order into one list for each phase of each wave.
func inPhases(members []*member) [][]*member {
	var phases [][]*member
	for i, m := range members {
		if i == 0 || members[i-1].phase() != m.phase() || members[i-1].wave != m.wave {
			phases = append(phases, nil)
		}
		phases[len(phases)-1] = append(phases[len(phases)-1], m)
	}
	return phases
}

// wavesOf returns the waves that some members are in, the first one first.
func wavesOf(members []*member) []int {
	var waves []int
	for _, m := range members {
		waves = append(waves, m.wave)
	}
	slices.Sort(waves)
	return slices.Compact(waves)
}

// advanceContainers moves each Namespace and CRD to the first wave that has an object which needs it.
func (c *change) advanceContainers() {
	ofNamespace, ofKind := map[string]int{}, map[schema.GroupKind]int{}
	for _, m := range slices.Concat(c.declared, where(c.hooks, func(m *member) bool { return m.item.hook.RunsAt(hook.Sync) })) {
		lower(ofNamespace, m.item.ref.Namespace, m.wave)
		lower(ofKind, m.item.ref.GroupKind(), m.wave)
	}
	for _, m := range where(c.declared, func(m *member) bool { return m.item.phase == kinds.Definitions }) {
		contents := kinds.For(m.item.ref.GroupKind()).Contents(m.item.manifest)
		first, isNeeded := ofKind[contents.Kind.GroupKind()]
		if contents.Namespace != "" {
			first, isNeeded = ofNamespace[contents.Namespace]
		}
		if isNeeded {
			m.wave = min(m.wave, first)
		}
	}
}

func lower[K comparable](waves map[K]int, key K, wave int) {
	if first, found := waves[key]; !found || wave < first {
		waves[key] = wave
	}
}
