package kinds

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/tree"
)

func fields(texts ...string) func(tree.Object) tree.Paths {
	parsed := paths(texts...)
	return func(tree.Object) tree.Paths { return parsed }
}

// unlistedImmutable allows for any rule that a CRD may have, outside metadata.
func unlistedImmutable(kind schema.GroupKind) func(tree.Object) tree.Paths {
	return func(object tree.Object) tree.Paths {
		var immutable tree.Paths
		for key := range object {
			if !BuiltIn(kind.Group) && !slices.Contains([]string{"apiVersion", "kind", "metadata", "status"}, key) {
				immutable = append(immutable, tree.At(key))
			}
		}
		return immutable
	}
}

func frozenData(object tree.Object) tree.Paths {
	if text, _ := tree.ScalarText(object["immutable"]); text != "true" {
		return nil
	}
	return tree.Paths{tree.At("binaryData"), tree.At("data"), tree.At("immutable"), tree.At("stringData")}
}

var accountName = Annotations.Child(tree.Key(AccountNameAnnotation))

func secretImmutable(secret tree.Object) tree.Paths {
	immutable := append(frozenData(secret), tree.At("type"))
	if secret["type"] == TokenType {
		immutable = append(immutable, accountName)
	}
	return immutable
}

// otherAccount catches a token Secret that the token controller would delete.
func otherAccount(before, after tree.Object) (tree.Path, string) {
	was, needed := tokenAccount(before)
	is, stillNeeded := tokenAccount(after)
	if !needed || !stillNeeded || was == is {
		return nil, ""
	}
	return accountName, fmt.Sprintf("It was made for %s.", was)
}

// stopsBeingHeadless catches an update in which the server would keep "None", as it keeps any address.
func stopsBeingHeadless(before, after tree.Object) (tree.Path, string) {
	address := tree.At("spec", "clusterIP")
	stays := !tree.IsZero(address.Get(after)) || !tree.IsZero(tree.At("spec", "clusterIPs").Get(after))
	if address.Get(before) != "None" || stays || tree.Text(after, "spec", "type") == "ExternalName" {
		return nil, ""
	}
	return address, "A headless Service stays headless, and gets an address only when it is created."
}

func statefulSetAftermath(fields tree.Paths) string {
	text := `Its pods are deleted with it and start again, unless deletion_policy = "orphan" is set.`
	if fields.Overlap(tree.At("spec", "volumeClaimTemplates")) {
		text += " The claims that exist do not grow or change: the new template applies only to new ones, so resize each PersistentVolumeClaim itself."
	}
	return text
}
