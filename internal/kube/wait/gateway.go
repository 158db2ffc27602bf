package wait

import (
	"cmp"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
)

// Gateway API's routes and policies have no conditions of their own, but a list of them for each parent or ancestor.

var (
	parentsPath   = tree.At("status", "parents")
	ancestorsPath = tree.At("status", "ancestors")
)

// A parent is what a route or a policy is attached to.
type parent struct{ kind, namespace, name, section string }

func parentAt(reference any, live tree.Object) parent {
	return parent{
		kind:      cmp.Or(tree.Text(reference, "kind"), "Gateway"),
		namespace: cmp.Or(tree.Text(reference, "namespace"), kinds.RefOf(live).Namespace),
		name:      tree.Text(reference, "name"),
		section:   tree.Text(reference, "sectionName"),
	}
}

func (p parent) String() string { return p.kind + " " + p.name }

// answers allows for controllers that report on the whole Gateway where a route names one listener, or the reverse.
func (p parent) answers(wanted parent) bool {
	if p.section == "" || wanted.section == "" {
		p.section = wanted.section
	}
	return p == wanted
}

// isRoute knows a route by its spec, because meshes have kinds of their own.
func isRoute(live tree.Object, schema *openapi.Schema) bool {
	if !isSilent(live) || tree.At("spec", "parentRefs").Get(live) == nil {
		return false
	}
	_, ruledOut := schema.RulesOut(parentsPath)
	return !ruledOut
}

// routeAccepted goes by the parents in the spec, since the status may still list one that the route has left.
func routeAccepted(route tree.Object) string {
	for _, reference := range listAt(route, tree.At("spec", "parentRefs")) {
		if seen := acceptedBy(parentAt(reference, route), route); seen != "" {
			return seen
		}
	}
	return ""
}

func acceptedBy(wanted parent, route tree.Object) string {
	seen := wanted.String() + " has not reported on it"
	for _, entry := range listAt(route, parentsPath) {
		if parentAt(tree.At("parentRef").Get(entry), route).answers(wanted) {
			if seen = refusal(wanted, entry, route); seen != "" {
				break
			}
		}
	}
	return seen
}

// isPolicy knows a policy by its status, because each implementation has kinds of its own.
func isPolicy(live tree.Object, schema *openapi.Schema) bool {
	return ancestorsPath.Get(live) != nil || isSilent(live) && schema.At(statusPath).Names("ancestors")
}

func policyAccepted(policy tree.Object) string {
	if ancestorsPath.Get(policy) == nil {
		return "no Gateway has reported on it"
	}
	for _, entry := range listAt(policy, ancestorsPath) {
		if seen := refusal(parentAt(tree.At("ancestorRef").Get(entry), policy), entry, policy); seen != "" {
			return seen
		}
	}
	return ""
}

// refusal judges one parent's entry as if it were the object's whole status.
func refusal(by parent, entry any, live tree.Object) string {
	view := tree.Object{"status": entry}
	seen := cmp.Or(Condition{"Accepted", "True"}.mismatch(view), badCondition(view))
	if observed, named := integerAt(kinds.Condition(view, "Accepted"), "observedGeneration"); named {
		seen = cmp.Or(lag(live, "Accepted", observed), seen)
	}
	if seen == "" {
		return ""
	}
	return "for " + by.String() + ", " + seen
}

// listenersWork looks past a Gateway's own conditions, which are true as soon as one listener works.
func listenersWork(gateway tree.Object) string {
	for _, listener := range listAt(gateway, tree.At("status", "listeners")) {
		if seen := badCondition(tree.Object{"status": listener}); seen != "" {
			return "for the listener " + tree.Text(listener, "name") + ", " + seen
		}
	}
	return ""
}
