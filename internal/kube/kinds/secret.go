package kinds

import "terraform-provider-kubernetes/internal/tree"

// What marks a Secret as the token of a service account.
const (
	TokenType             = "kubernetes.io/service-account-token" //nolint:gosec // The name of a type, not a credential.
	AccountNameAnnotation = "kubernetes.io/service-account.name"
	AccountUIDAnnotation  = "kubernetes.io/service-account.uid"
)

// An Alias is a top-level map of plain text that the server stores, in base64,
// under another key. It is sent under that key: server-side apply cannot remove
// an entry that it owns under a name that is never stored.
type Alias struct {
	Plain   string
	Encoded string
}

// tokenAccount names the account of a token Secret. The token controller
// deletes a Secret whose account is missing.
func tokenAccount(secret tree.Object) (Ref, bool) {
	name := tree.Text(secret, "metadata", "annotations", AccountNameAnnotation)
	account := Ref{APIVersion: "v1", Kind: "ServiceAccount", Namespace: RefOf(secret).Namespace, Name: name}
	return account, secret["type"] == TokenType && account.Check() == nil
}

func tokenLacks(secret tree.Object) (string, error) {
	if secret["type"] == TokenType && tree.Text(secret, "data", "token") == "" {
		return "a token from the token controller", nil
	}
	return "", nil
}
