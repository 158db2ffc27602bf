package kinds_test

import (
	"testing"

	"k8s.io/client-go/kubernetes/scheme"

	"terraform-provider-kubernetes/internal/kube/kinds"
)

func TestEveryGroupOfClientGoIsBuiltIn(t *testing.T) {
	for _, version := range scheme.Scheme.PrioritizedVersionsAllGroups() {
		if !kinds.BuiltIn(version.Group) {
			t.Errorf("%s is not taken for built in", version)
		}
	}
}

func TestGroupsOfCRDsAreNotBuiltIn(t *testing.T) {
	for _, group := range []string{"gateway.networking.k8s.io", "snapshot.storage.k8s.io", "example.com"} {
		if kinds.BuiltIn(group) {
			t.Errorf("%s is taken for built in", group)
		}
	}
}
