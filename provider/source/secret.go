package source

import (
	"context"
	"encoding/base64"
	"time"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/provider/tf"
)

// tokenTimeout is ample for the token controller, which takes moments if it runs at all.
const tokenTimeout = 2 * time.Minute

func secretSource(description string) Source {
	return Source{
		Schema: tf.NewSchema(0, description+" It waits for a service account's token Secret to be filled.",
			tf.Computed("id", tftypes.String, "The namespace and the name, with a slash between them."),
			tf.Computed("type", tftypes.String, "The Secret's type, such as `Opaque`."),
			tf.Computed("immutable", tftypes.Bool, "Whether the Secret's data cannot change."),
			tf.Computed("data", tf.StringMap, "Every value that is UTF-8 text, decoded.").Sensitive(),
			tf.Computed("binary_data", tf.StringMap, "Every value, in base64.").Sensitive(),
			metadataBlock,
			readTimeoutBlock(tokenTimeout),
		),
		timeout: tokenTimeout,
		check:   checkMetadata,
		read:    readSecret,
	}
}

func readSecret(ctx context.Context, client *cluster.Client, config tf.Record) error {
	secret, err := readCore(ctx, client, config, "Secret")
	if err != nil {
		return err
	}
	encoded, _ := secret["data"].(tree.Object)
	config.Set("type", secret["type"])
	config.Set("immutable", secret["immutable"] == true)
	config.Set("data", textValues(encoded))
	config.Set("binary_data", encoded)
	return nil
}

// textValues leaves out what a Terraform string cannot hold.
func textValues(encoded tree.Object) tree.Object {
	texts := tree.Object{}
	for key := range encoded {
		if value, err := base64.StdEncoding.DecodeString(tree.Text(encoded, key)); err == nil && utf8.Valid(value) {
			texts[key] = string(value)
		}
	}
	return texts
}
