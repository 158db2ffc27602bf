// Package lineage tells a new instance of a bundle of the one before it. A replacement deletes nothing by
// itself: the new instance goes on from the objects of the old. But Terraform tells neither of the other.
package lineage

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"sync"

	"terraform-provider-kubernetes/internal/bundle/contents"
	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/kube/kinds"
)

// Instances are the bundles that one run has met. They are safe for concurrent use.
type Instances struct {
	mu sync.Mutex
	// inState has, by stamp, each bundle that this run has read or planned.
	inState map[kinds.Stamp]*Instance
	// handedOver has the states that the deletes of replacements have left to their creates.
	handedOver []*state.Resource
	// successors has the configurations that this run creates or has updated.
	successors []*state.Resource
}

// An Instance is a bundle in state.
type Instance struct {
	State *state.Resource
	// IsRefreshed means that this run has refreshed it.
	IsRefreshed bool
	// goesOn means that its own resource has been planned, and isClaimed that a create has been taken for its successor by name.
	goesOn, isClaimed bool
}

var errNamedTwice = errors.New("another kubernetes_bundle of this configuration has this name and namespace in state, and each would take the other's objects. " +
	"Give this one another name. If the other is being renamed, apply that first")

func (in *Instances) meet(prior *state.Resource) *Instance {
	if in.inState == nil {
		in.inState = map[kinds.Stamp]*Instance{}
	}
	instance := cmp.Or(in.inState[prior.Memory.Stamp], &Instance{})
	instance.State, in.inState[prior.Memory.Stamp] = prior, instance
	return instance
}

// Refreshed notes the state that a refresh returns.
func (in *Instances) Refreshed(prior *state.Resource) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.meet(prior).IsRefreshed = true
}

// IsRefreshed reports whether this run has refreshed a bundle, which the plan of a whole destroy does not.
func (in *Instances) IsRefreshed(prior *state.Resource) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return cmp.Or(in.inState[prior.Memory.Stamp], &Instance{}).IsRefreshed
}

// Updated notes the plan of an update.
func (in *Instances) Updated(prior *state.Resource) (Instance, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	instance := in.meet(prior)
	if instance.goesOn = true; instance.isClaimed {
		return *instance, errNamedTwice
	}
	return *instance, nil
}

// ReplacedBy returns the bundle that the plan of a create replaces, or the zero instance. Under -replace that
// plan is sent the old stamp. For a tainted bundle it is sent nothing, and only the name is left to go by.
func (in *Instances) ReplacedBy(config *state.Resource) (Instance, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	found := &Instance{}
	if config.Memory.Stamp != "" {
		return *cmp.Or(in.inState[config.Memory.Stamp], found), nil
	}
	for _, old := range in.inState {
		// One that has lost objects to a later instance is deposed, and not the one that is replaced.
		if isNamedAs(old.State, config) && (found.State == nil || found.State.Memory.Succeeded) {
			found = old
		}
	}
	switch {
	case found.goesOn && config.Unknown.Keys:
		// It is in another namespace, as the second plan will know.
		return Instance{}, nil
	case found.goesOn:
		return Instance{}, errNamedTwice
	}
	found.isClaimed = !config.Unknown.Keys
	return *found, nil
}

func isNamedAs(old, config *state.Resource) bool {
	return old.Name == config.Name && (old.Namespace == config.Namespace || config.Unknown.Keys)
}

// Knows reports whether this run has met a bundle in state that has a configuration's namespace and name.
func (in *Instances) Knows(config *state.Resource) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.ContainsFunc(slices.Collect(maps.Values(in.inState)), func(old *Instance) bool { return isNamedAs(old.State, config) })
}

// HandOver leaves a state to the create that follows its delete.
func (in *Instances) HandOver(old *state.Resource) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.handedOver = append(in.handedOver, old)
}

// HandedTo returns the state that a delete has left to a create, or nil. With take, it is that create's from then on.
func (in *Instances) HandedTo(config *state.Resource, declared *contents.Contents, take bool) *state.Resource {
	in.mu.Lock()
	defer in.mu.Unlock()
	at := slices.IndexFunc(in.handedOver, func(old *state.Resource) bool { return isSucceededBy(old, config, declared) })
	if at < 0 {
		return nil
	}
	old := in.handedOver[at]
	if take {
		in.handedOver = slices.Delete(in.handedOver, at, at+1)
	}
	return old
}

// isSucceededBy reports whether a create is the one that was planned to follow a state's delete. If
// its name was not known, it must have the old one, or share an object with the old bundle or the plan.
func isSucceededBy(old, config *state.Resource, declared *contents.Contents) bool {
	next := old.Memory.Successor
	switch {
	case next.Namespace != nil && *next.Namespace != config.Namespace:
		return false
	case next.Name != "":
		return next.Name == config.Name
	}
	for key := range declared.Items {
		if _, wasPlanned := next.UIDs[key]; wasPlanned || old.Objects[key] != "" {
			return true
		}
	}
	return old.Name == config.Name
}

// GoesOnAs notes a configuration that may take the place of an old instance.
func (in *Instances) GoesOnAs(config *state.Resource) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.successors = append(in.successors, config)
}

// SuccessorOf returns the configuration that takes the place of a bundle in this run, or nil.
func (in *Instances) SuccessorOf(old *state.Resource) *state.Resource {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, config := range slices.Backward(in.successors) {
		if isNamedAs(old, config) || old.Name == config.Name && old.Memory.Succeeded {
			return config
		}
	}
	return nil
}
