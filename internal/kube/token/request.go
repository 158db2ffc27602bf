package token

import (
	"cmp"
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// A Request asks for a token. The server decides whatever is left empty.
type Request struct {
	Audiences []string `json:"audiences"`
	// Seconds is the lifetime asked for, which the server may shorten.
	Seconds *int64 `json:"expiration_seconds"`
	// BoundTo is an object whose deletion ends the token's life.
	BoundTo *Binding `json:"bound_object_ref"`
}

// A Binding names a Pod, Secret or Node.
type Binding struct {
	APIVersion string `json:"api_version"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	UID        string `json:"uid"`
}

// A Grant is the server's answer to a [Request].
type Grant struct {
	Token string
	// Expires is in RFC 3339.
	Expires string
}

// Issue has the server issue a token for a service account.
func Issue(ctx context.Context, account cluster.Object, request Request) (Grant, error) {
	body := tree.Object{"apiVersion": "authentication.k8s.io/v1", "kind": "TokenRequest", "spec": request.spec()}
	answer, err := account.Post(ctx, "token", body)
	return Grant{Token: tree.Text(answer, "status", "token"), Expires: tree.Text(answer, "status", "expirationTimestamp")}, err
}

// Missing returns the object for want of which a request has failed: the
// account, or what the token was to be bound to.
func (r Request) Missing(account kinds.Ref, err error) (kinds.Ref, bool) {
	reason := cluster.Reason(err)
	refusal, _ := errors.AsType[*apierrors.StatusError](err)
	if reason == cluster.Absent && r.BoundTo != nil && refusal.ErrStatus.Details.Kind != "serviceaccounts" {
		bound := kinds.Ref{APIVersion: "v1", Kind: r.BoundTo.Kind, Namespace: account.Namespace, Name: r.BoundTo.Name}
		return bound.Scoped(bound.Kind != "Node"), true
	}
	return account, reason == cluster.Absent || reason == cluster.NoNamespace
}

func (r Request) spec() tree.Object {
	audiences := make([]any, len(r.Audiences))
	for i, audience := range r.Audiences {
		audiences[i] = audience
	}
	spec := tree.Object{"audiences": audiences}
	if r.Seconds != nil {
		spec["expirationSeconds"] = *r.Seconds
	}
	if to := r.BoundTo; to != nil {
		// All kinds that a token can be bound to are in v1.
		spec["boundObjectRef"] = tree.Object{"apiVersion": cmp.Or(to.APIVersion, "v1"), "kind": to.Kind, "name": to.Name, "uid": to.UID}
	}
	return spec
}
