package kinds

import "terraform-provider-kubernetes/internal/tree"

func boundRole(binding tree.Object) []Identity {
	role := Ref{APIVersion: rbac + "/v1", Kind: tree.Text(binding, "roleRef", "kind"), Namespace: RefOf(binding).Namespace, Name: tree.Text(binding, "roleRef", "name")}
	return []Identity{role.Scoped(role.Kind == "Role").Identity()}
}

func podClasses(pod tree.Object) []Identity {
	return []Identity{
		Ref{APIVersion: "scheduling.k8s.io/v1", Kind: "PriorityClass", Name: tree.Text(pod, "spec", "priorityClassName")}.Identity(),
		Ref{APIVersion: "node.k8s.io/v1", Kind: "RuntimeClass", Name: tree.Text(pod, "spec", "runtimeClassName")}.Identity(),
	}
}
