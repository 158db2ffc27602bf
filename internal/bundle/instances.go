package bundle

import (
	"slices"
	"sync"

	"terraform-provider-kubernetes/internal/kube/kinds"
)

// A replacement of a bundle deletes nothing by itself: the new instance goes on from the inventory of
// the old. Terraform tells neither of the other, so they meet here.

// instances are the bundles that one run has met. It is safe for concurrent use.
type instances struct {
	mu sync.Mutex
	// inState has, by stamp, the state of each bundle that this run has read or planned.
	inState map[kinds.Stamp]instance
	// handedOver has the states that the deletes of replacements have left to their creates.
	handedOver []*Resource
	// applied has the configurations that this run has carried out.
	applied []*Resource
}

type instance struct {
	state       *Resource
	isRefreshed bool
}

// meet notes a bundle in state, and reports whether this run has refreshed it.
func (in *instances) meet(state *Resource, isRefreshed bool) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.inState == nil {
		in.inState = map[kinds.Stamp]instance{}
	}
	isRefreshed = isRefreshed || in.inState[state.Memory.Stamp].isRefreshed
	in.inState[state.Memory.Stamp] = instance{state: state, isRefreshed: isRefreshed}
	return isRefreshed
}

// replacedBy returns the bundle that the plan of a create replaces, if any. Under -replace that plan is
// sent the old stamp. For a tainted bundle it is sent nothing, and only the name is left to go by.
func (in *instances) replacedBy(config *Resource) instance {
	in.mu.Lock()
	defer in.mu.Unlock()
	if config.Memory.Stamp != "" {
		return in.inState[config.Memory.Stamp]
	}
	var found instance
	for _, old := range in.inState {
		// One that has lost objects to a later instance is deposed, and not the one that is replaced.
		if old.state.isNamedAs(config) && (found.state == nil || found.state.Memory.Succeeded) {
			found = old
		}
	}
	return found
}

func (r *Resource) isNamedAs(other *Resource) bool {
	return r.Name == other.Name && (r.Namespace == other.Namespace || other.Unknown.Keys)
}

// A successor is the bundle that a replacement creates, as far as its first plan knew it.
type successor struct {
	// Name is empty and Namespace nil if they were not known.
	Name      string  `json:"name,omitempty"`
	Namespace *string `json:"namespace,omitempty"`
	// UIDs has an entry for each key that was known, which is nil where the uid was not.
	UIDs map[string]*string `json:"uids,omitempty"`
}

func (in *instances) handOver(state *Resource) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.handedOver = append(in.handedOver, state)
}

// handoverFor returns the state that a delete has left to a create, or nil. With take, it is that create's from then on.
func (in *instances) handoverFor(config *Resource, declared *contents, take bool) *Resource {
	in.mu.Lock()
	defer in.mu.Unlock()
	at := slices.IndexFunc(in.handedOver, func(old *Resource) bool { return old.isSucceededBy(config, declared) })
	if at < 0 {
		return nil
	}
	state := in.handedOver[at]
	if take {
		in.handedOver = slices.Delete(in.handedOver, at, at+1)
	}
	return state
}

// isSucceededBy reports whether a create is the one that was planned to follow this state's delete. If
// its name was not known, it must have the old one, or share an object with the old bundle or the plan.
func (r *Resource) isSucceededBy(config *Resource, declared *contents) bool {
	next := r.Memory.Successor
	switch {
	case next.Namespace != nil && *next.Namespace != config.Namespace:
		return false
	case next.Name != "":
		return next.Name == config.Name
	}
	for key := range declared.items {
		if _, wasPlanned := next.UIDs[key]; wasPlanned || r.Objects[key] != "" {
			return true
		}
	}
	return r.Name == config.Name
}

func (in *instances) noteApplied(config *Resource) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.applied = append(in.applied, config)
}

// successorOf returns the configuration that this run has applied in the place of a bundle, as it does
// under create_before_destroy before it deletes that. It returns nil if there is none.
func (in *instances) successorOf(state *Resource) *Resource {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, config := range slices.Backward(in.applied) {
		if state.isNamedAs(config) || state.Name == config.Name && state.Memory.Succeeded {
			return config
		}
	}
	return nil
}
