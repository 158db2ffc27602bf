// Package token finds the token Secret of a service account, and requests
// short-lived tokens for one.
package token

import (
	"cmp"
	"slices"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// invalidLabel marks a token that the server no longer accepts, as it was long unused.
const invalidLabel = "kubernetes.io/legacy-token-invalid-since"

// choose returns the name of the account's token Secret, or "" if none of the
// secrets is one. Likely names come first, in their order, and then the others
// alphabetically. Age plays no part, so a rotated token is found like any other.
func choose(account tree.Object, secrets []tree.Object) string {
	var names []string
	for _, secret := range secrets {
		if isTokenOf(account, secret) {
			names = append(names, kinds.RefOf(secret).Name)
		}
	}
	for _, name := range likelyNames(account) {
		if slices.Contains(names, name) {
			return name
		}
	}
	if len(names) == 0 {
		return ""
	}
	return slices.Min(names)
}

// likelyNames are those that the account lists, then the two customary ones.
// They are all that someone who may not list Secrets can try.
func likelyNames(account tree.Object) []string {
	var names []string
	listed, _ := account["secrets"].([]any)
	for _, reference := range listed {
		// The server does not check these names.
		if name := tree.Text(reference, "name"); name != "" && kinds.CheckName(name) == nil {
			names = append(names, name)
		}
	}
	name := kinds.RefOf(account).Name
	return append(names, name+"-token", name)
}

func isTokenOf(account, secret tree.Object) bool {
	annotations, uid := tree.At("metadata", "annotations").Get(secret), kinds.UID(account)
	return secret["type"] == kinds.TokenType &&
		tree.Text(annotations, kinds.AccountNameAnnotation) == kinds.RefOf(account).Name &&
		// A Secret has no account's uid until the controller fills it.
		cmp.Or(tree.Text(annotations, kinds.AccountUIDAnnotation), uid) == uid &&
		!kinds.IsTerminating(secret) &&
		tree.Text(secret, "metadata", "labels", invalidLabel) == ""
}
