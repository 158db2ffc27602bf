package token

import (
	"slices"
	"testing"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

func robot(listed ...string) tree.Object {
	var references []any
	for _, name := range listed {
		references = append(references, tree.Object{"name": name})
	}
	return tree.Object{"metadata": tree.Object{"name": "robot", "uid": "1"}, "secrets": references}
}

// secret returns a token Secret of the robot, but for the edits.
func secret(name string, edits ...tree.Edit) tree.Object {
	annotations := tree.Object{kinds.AccountNameAnnotation: "robot", kinds.AccountUIDAnnotation: "1"}
	return tree.Edited(tree.Object{"type": kinds.TokenType, "metadata": tree.Object{"name": name, "annotations": annotations}}, edits)
}

func set(value any, keys ...string) tree.Edit {
	return tree.Edit{Path: tree.At(keys...), Value: value}
}

func TestChoose(t *testing.T) {
	for name, test := range map[string]struct {
		listed  []string
		secrets []tree.Object
		want    string
	}{
		"none":                         {},
		"listed ones in their order":   {[]string{"z", "y"}, []tree.Object{secret("robot-token"), secret("y"), secret("z")}, "z"},
		"a listed one that has gone":   {[]string{"old"}, []tree.Object{secret("new")}, "new"},
		"a listed one of another type": {[]string{"a"}, []tree.Object{secret("a", set("Opaque", "type")), secret("b")}, "b"},
		"customary names next":         {nil, []tree.Object{secret("a"), secret("robot"), secret("robot-token")}, "robot-token"},
		"the account's own name":       {nil, []tree.Object{secret("a"), secret("robot")}, "robot"},
		"then by name, whatever the age": {nil, []tree.Object{
			secret("a", set("2024-02-01T00:00:00Z", "metadata", "creationTimestamp")),
			secret("b", set("2024-01-01T00:00:00Z", "metadata", "creationTimestamp")),
			secret("c", set("2024-03-01T00:00:00Z", "metadata", "creationTimestamp")),
		}, "a"},
		"not yet filled":               {nil, []tree.Object{secret("a", set(nil, "metadata", "annotations", kinds.AccountUIDAnnotation))}, "a"},
		"of another account":           {nil, []tree.Object{secret("robot-token", set("other", "metadata", "annotations", kinds.AccountNameAnnotation))}, ""},
		"of a namesake that has gone":  {[]string{"a"}, []tree.Object{secret("a", set("0", "metadata", "annotations", kinds.AccountUIDAnnotation))}, ""},
		"being deleted":                {nil, []tree.Object{secret("a", set("2024-01-01T00:00:00Z", "metadata", "deletionTimestamp")), secret("b")}, "b"},
		"invalidated for being unused": {[]string{"a"}, []tree.Object{secret("a", set("2024-01-01", "metadata", "labels", invalidLabel)), secret("b")}, "b"},
	} {
		t.Run(name, func(t *testing.T) {
			for range 2 {
				if got := choose(robot(test.listed...), test.secrets); got != test.want {
					t.Errorf("got %q, want %q", got, test.want)
				}
				slices.Reverse(test.secrets)
			}
		})
	}
}

func TestLikelyNamesAreFitForARequest(t *testing.T) {
	want := []string{"a", "robot-token", "robot"}
	if got := likelyNames(robot("", "../b", "a")); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
