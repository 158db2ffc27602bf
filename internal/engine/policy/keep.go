package policy

import (
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// A Departure is the way in which a resource lets go of an object.
type Departure int

// The departures.
const (
	Destroy Departure = iota
	// Pruning means that the object leaves a bundle that goes on.
	Pruning
	// Replacement means that the object, or the whole instance of its resource, makes way for a new one.
	Replacement
)

// Asks says against which departures the annotations of an object protect it. State holds the names in its tags.
type Asks struct {
	Always    bool `json:"asks_to_stay,omitempty"`
	NoPruning bool `json:"asks_no_pruning,omitempty"`
	NoDestroy bool `json:"asks_no_destroy,omitempty"`
}

// AsksOf reads the annotations of Helm and Argo CD.
func AsksOf(object tree.Object) Asks {
	has := func(key, word string) bool {
		words := strings.Split(tree.Text(kinds.Annotations.Get(object), key), ",")
		return slices.ContainsFunc(words, func(given string) bool { return strings.EqualFold(strings.TrimSpace(given), word) })
	}
	const syncOptions = "argocd.argoproj.io/sync-options"
	return Asks{Always: has("helm.sh/resource-policy", "keep"), NoPruning: has(syncOptions, "Prune=false"), NoDestroy: has(syncOptions, "Delete=false")}
}

// With returns what either asks.
func (a Asks) With(b Asks) Asks {
	return Asks{Always: a.Always || b.Always, NoPruning: a.NoPruning || b.NoPruning, NoDestroy: a.NoDestroy || b.NoDestroy}
}

// Without returns what only a asks.
func (a Asks) Without(b Asks) Asks {
	return Asks{Always: a.Always && !b.Always, NoPruning: a.NoPruning && !b.NoPruning, NoDestroy: a.NoDestroy && !b.NoDestroy}
}

// Keeping is all that decides whether an object stays in the cluster when its resource lets go of it.
type Keeping struct {
	Departure Departure
	// Argument means that state or the newest configuration has deletion_policy = "keep".
	Argument bool
	Asks     Asks
	// Permanent means that the server never deletes the object, and HoldsKept that kept objects would go with it.
	Permanent, HoldsKept bool
	// Unconsented means that the object is precious, and that no argument which could consent to its loss is known.
	Unconsented bool
}

// A Reason says why an object stays. It is empty if the object goes.
type Reason string

// The reasons.
const (
	ByArgument  Reason = `it has deletion_policy = "keep"`
	ByHelm      Reason = "it has the annotation helm.sh/resource-policy: keep"
	ByNoPruning Reason = "it has Argo CD's sync option Prune=false"
	ByNoDestroy Reason = "it has Argo CD's sync option Delete=false"
	Permanent   Reason = "the cluster never deletes it"
	HoldsKept   Reason = "deleting it would delete objects that are kept"
	Unconsented Reason = "it may hold data"
)

// WhyStays returns the first reason against a deletion.
func WhyStays(k Keeping) Reason {
	switch {
	case k.Argument:
		return ByArgument
	case k.Asks.Always:
		return ByHelm
	case k.Asks.NoPruning && k.Departure != Destroy:
		return ByNoPruning
	case k.Asks.NoDestroy && k.Departure != Pruning:
		return ByNoDestroy
	case k.Permanent:
		return Permanent
	case k.HoldsKept:
		return HoldsKept
	case k.Unconsented:
		return Unconsented
	}
	return ""
}

// WasKept reports whether a bundle has kept a live object. Releases before 0.2.0 did not say so in the stamp, so
// for theirs only Helm's annotation is left to go by.
func WasKept(stamp kinds.Stamp, asks Asks) bool {
	return stamp.IsEnded() || stamp.LacksNamespace() && asks.Always
}

// IsPrecious reports whether an object cannot be made again from its manifest: it is a Secret, or may hold data.
func IsPrecious(ref kinds.Ref, object tree.Object) bool {
	rules := kinds.For(ref.GroupKind())
	return rules.Sensitive != nil || rules.HoldsData(object)
}
