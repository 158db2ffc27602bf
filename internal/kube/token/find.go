package token

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// SecretName returns the name of a live account's token Secret, or "" if it has
// none that the user may see.
func SecretName(ctx context.Context, client *cluster.Client, account tree.Object) (string, error) {
	kind, err := client.Kind(ctx, schema.GroupVersionKind{Version: "v1", Kind: "Secret"})
	if err != nil {
		return "", err
	}
	secrets, err := client.List(ctx, kind, cluster.Query{
		Namespace:     kinds.RefOf(account).Namespace,
		FieldSelector: fields.OneTermEqualSelector("type", kinds.TokenType).String(),
	})
	if cluster.Reason(err) == cluster.Forbidden {
		return tryLikelyNames(ctx, client, account)
	}
	return choose(account, secrets), err
}

func tryLikelyNames(ctx context.Context, client *cluster.Client, account tree.Object) (string, error) {
	owner := kinds.RefOf(account)
	for _, name := range likelyNames(account) {
		object, err := client.Object(ctx, kinds.Ref{APIVersion: "v1", Kind: "Secret", Namespace: owner.Namespace, Name: name})
		if err != nil {
			return "", err
		}
		// A role may allow some names only.
		secret, err := object.Get(ctx)
		if err != nil && cluster.Reason(err) != cluster.Forbidden {
			return "", err
		}
		if isTokenOf(account, secret) {
			return name, nil
		}
	}
	report.Warn(ctx, report.Warning{
		Summary: "Token Secret may have been missed",
		Detail: fmt.Sprintf("No token Secret was found by name, and this user may not list the Secrets of the namespace. "+
			"If there is one, grant that right, list the Secret in the account's secrets, or name it %s-token.", owner.Name),
	})
	return "", nil
}
