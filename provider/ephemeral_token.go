package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/lookup"
	"terraform-provider-kubernetes/internal/kube/token"
	"terraform-provider-kubernetes/internal/tree"
)

var tokenSource = source{
	schema: newSchema(0, "Requests a short-lived token for a service account. Each plan and each apply gets a new one, and none is stored.",
		computed("token", tftypes.String, "The token.").sensitive(),
		computed("expiration_timestamp", tftypes.String, "When the token expires, in RFC 3339. The server may grant less time than was asked."),
		block("metadata", "Which service account the token is for.",
			required("name", tftypes.String, "The account's name."),
			optional("namespace", tftypes.String, "The account's namespace. The default is `default`."),
		).single().mandatory(),
		block("spec", "What the token is good for.",
			optional("audiences", stringList, "Who is meant to accept the token. The default is the API server."),
			optional("expiration_seconds", tftypes.Number, "The lifetime to ask for, 600 at least. The default is an hour."),
			block("bound_object_ref", "The token stops working when this object is deleted.",
				optional("api_version", tftypes.String, "The object's API version. The default is `v1`."),
				optional("kind", tftypes.String, "`Pod`, `Secret` or `Node`."),
				optional("name", tftypes.String, "The object's name."),
				optional("uid", tftypes.String, "The uid that the object must have."),
			).single(),
		).single(),
	),
	check: func(config record) error {
		_, err := tokenRequestOf(config)
		return errors.Join(err, checkNames(config, tree.At("metadata")))
	},
	read: requestToken,
}

func tokenRequestOf(config record) (token.Request, error) {
	var arguments struct {
		Spec token.Request `json:"spec"`
	}
	err := config.bind(&arguments)
	return arguments.Spec, err
}

func requestToken(ctx context.Context, client *cluster.Client, config record) error {
	request, err := tokenRequestOf(config)
	if err != nil {
		return err
	}
	account, err := lookup.Locate(ctx, client, coreRefAt(config, tree.At("metadata"), "ServiceAccount"))
	if err != nil {
		return err
	}
	grant, err := token.Issue(ctx, account, request)
	if missing, isAbsence := request.Missing(account.Ref, err); isAbsence {
		return absentError{missing}
	}
	config.set("token", grant.Token)
	config.set("expiration_timestamp", grant.Expires)
	return err
}
