package source

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/lookup"
	"terraform-provider-kubernetes/internal/kube/wait"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/provider/arguments"
	"terraform-provider-kubernetes/provider/tf"
)

var resourceSource = Source{
	Schema: tf.NewSchema(0,
		"Reads one object of any kind. With a `wait` block it first waits for the object to exist, and to be as the block asks.",
		tf.Required("api_version", tftypes.String, "The object's API version, such as `apps/v1`."),
		tf.Required("kind", tftypes.String, "The object's kind."),
		tf.Computed("object", tf.Dynamic,
			"The object with its status, or null if it does not exist. Its managed fields, kubectl's last-applied annotation and a Secret's data are left out, as is an annotation that repeats that data."),
		tf.Computed("sensitive_object", tf.Dynamic, "A Secret's `data`, in base64 and under that key. It is null for other kinds.").Sensitive(),
		tf.Block("metadata", "Which object to read.",
			tf.Required("name", tftypes.String, "The object's name."),
			tf.Optional("namespace", tftypes.String, "The object's namespace. The default is `default`. A cluster-scoped kind ignores it."),
		).Mandatory(),
		arguments.WaitBlock,
		readTimeoutBlock(readTimeout),
	),
	check: func(config tf.Record) error {
		_, _, err := resourceOf(config)
		return errors.Join(err, checkAPIVersion(config), checkMetadata(config))
	},
	read: readResource,
}

func resourceOf(config tf.Record) (kinds.Ref, *wait.Spec, error) {
	var arguments struct {
		Wait []arguments.Wait `json:"wait"`
	}
	ref := refAt(config, firstMetadata, tree.Text(config.Plain, "api_version"), tree.Text(config.Plain, "kind"))
	if err := config.Bind(&arguments); err != nil || len(arguments.Wait) == 0 {
		return ref, nil, err
	}
	spec := &wait.Spec{}
	return ref, spec, arguments.Wait[0].AddTo(spec, tree.Path{tree.Key("wait"), tree.Index(0)})
}

func readResource(ctx context.Context, client *cluster.Client, config tf.Record) error {
	ref, spec, err := resourceOf(config)
	if err != nil {
		return err
	}
	found, err := lookup.Object(ctx, client, ref, spec)
	config.Set("object", found.Public)
	config.Set("sensitive_object", found.Sensitive)
	return err
}
