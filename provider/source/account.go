package source

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/token"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/provider/tf"
)

var nameList = tftypes.List{ElementType: tftypes.Object{AttributeTypes: map[string]tftypes.Type{"name": tftypes.String}}}

var accountSource = Source{
	Schema: tf.NewSchema(0, "Reads a service account, and finds its token Secret. If the account does not exist, there is a warning and the attributes are null.",
		tf.Computed("id", tftypes.String, "The namespace and the name, with a slash between them."),
		tf.Computed("default_secret_name", tftypes.String,
			"The name of a Secret of the type `kubernetes.io/service-account-token` for this account's name and uid, or `\"\"` if there is none. "+
				"Those listed in `secret` come first, then `NAME-token`, then `NAME`, then the others alphabetically. Only the search for those others needs the right to list Secrets."),
		tf.Computed("secret", nameList, "The Secrets that the account lists, each with its `name`."),
		tf.Computed("image_pull_secret", nameList, "The Secrets with which its pods pull images, each with its `name`."),
		tf.Computed("automount_service_account_token", tftypes.Bool,
			"Whether the account sets `automountServiceAccountToken` to true. Kubernetes mounts a token where it is not set, too."),
		metadataBlock,
	),
	check: checkMetadata,
	read:  readAccount,
}

func readAccount(ctx context.Context, client *cluster.Client, config tf.Record) error {
	account, err := readCore(ctx, client, config, "ServiceAccount")
	if err != nil {
		return err
	}
	secretName, err := token.SecretName(ctx, client, account)
	config.Set("default_secret_name", secretName)
	config.Set("secret", namesIn(account["secrets"]))
	config.Set("image_pull_secret", namesIn(account["imagePullSecrets"]))
	config.Set("automount_service_account_token", account["automountServiceAccountToken"] == true)
	return err
}

// namesIn turns a list of references into a [nameList].
func namesIn(references any) []any {
	list, _ := references.([]any)
	names := make([]any, len(list))
	for i, reference := range list {
		names[i] = tree.Object{"name": tree.Text(reference, "name")}
	}
	return names
}
