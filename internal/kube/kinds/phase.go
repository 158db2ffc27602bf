package kinds

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// A Phase says when an object is written among others. The objects of one go side by side. State
// holds its name, so that may never change.
type Phase string

// The phases.
const (
	Definitions   Phase = "definitions"   // other objects live in them or are typed by them
	Accounts      Phase = "accounts"      // bindings, token Secrets and claims refer to them
	Configuration Phase = "configuration" // workloads mount them, find them by name or run under them
	Workloads     Phase = "workloads"     // and all else
	Interceptors  Phase = "interceptors"  // they send requests to workloads that must run already
	OwnKinds      Phase = "own-kinds"     // objects of the bundle's own CRDs, whose operator and webhooks are then in place
	Undefined     Phase = "undefined"     // objects of a kind that nobody serves or declares yet, and that an operator may define
)

var phases = []Phase{Definitions, Accounts, Configuration, Workloads, Interceptors, OwnKinds, Undefined}

// Compare orders two phases as an apply does.
func (p Phase) Compare(other Phase) int { return slices.Index(phases, p) - slices.Index(phases, other) }

var phaseContents = map[Phase]string{
	Definitions: "namespaces and CRDs", Accounts: "accounts, roles and storage classes", Configuration: "configuration, storage and Services",
	Workloads: "workloads", Interceptors: "webhooks, policies and APIServices", OwnKinds: "objects of the bundle's CRDs",
	Undefined: "objects of kinds that are not defined yet",
}

// Contents says for people what a phase holds.
func (p Phase) Contents() string { return phaseContents[p] }

// Phase returns when the objects of a kind are written, in a bundle with these CRDs.
func (c Catalog) Phase(kind schema.GroupKind) Phase {
	if c[kind] != nil {
		return OwnKinds
	}
	return cmp.Or(table[kind].Phase, Workloads)
}

// CompareInstall orders two kinds by their phases, and then by their names.
func CompareInstall(a, b schema.GroupKind) int {
	return cmp.Or(Catalog{}.Phase(a).Compare(Catalog{}.Phase(b)), cmp.Compare(a.Kind, b.Kind))
}
