package source

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/lookup"
	"terraform-provider-kubernetes/internal/kube/token"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/provider/tf"
)

var tokenSource = Source{
	Schema: tf.NewSchema(0, "Requests a short-lived token for a service account. Each plan and each apply gets a new one, and none is stored.",
		tf.Computed("token", tftypes.String, "The token.").Sensitive(),
		tf.Computed("expiration_timestamp", tftypes.String, "When the token expires, in RFC 3339. The server may grant less time than was asked."),
		tf.Block("metadata", "Which service account the token is for.",
			tf.Required("name", tftypes.String, "The account's name."),
			tf.Optional("namespace", tftypes.String, "The account's namespace. The default is `default`."),
		).Single().Mandatory(),
		tf.Block("spec", "What the token is good for.",
			tf.Optional("audiences", tf.StringList, "Who is meant to accept the token. The default is the API server."),
			tf.Optional("expiration_seconds", tftypes.Number, "The lifetime to ask for, 600 at least. The default is an hour."),
			tf.Block("bound_object_ref", "The token stops working when this object is deleted.",
				tf.Optional("api_version", tftypes.String, "The object's API version. The default is `v1`."),
				tf.Optional("kind", tftypes.String, "`Pod`, `Secret` or `Node`."),
				tf.Optional("name", tftypes.String, "The object's name."),
				tf.Optional("uid", tftypes.String, "The uid that the object must have."),
			).Single(),
		).Single(),
	),
	check: func(config tf.Record) error {
		_, err := tokenRequestOf(config)
		return errors.Join(err, checkNames(config, tree.At("metadata")))
	},
	read: requestToken,
}

func tokenRequestOf(config tf.Record) (token.Request, error) {
	var arguments struct {
		Spec token.Request `json:"spec"`
	}
	err := config.Bind(&arguments)
	return arguments.Spec, err
}

func requestToken(ctx context.Context, client *cluster.Client, config tf.Record) error {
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
		return AbsentError{missing}
	}
	config.Set("token", grant.Token)
	config.Set("expiration_timestamp", grant.Expires)
	return err
}
