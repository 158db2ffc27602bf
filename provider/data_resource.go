package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/lookup"
	"terraform-provider-kubernetes/internal/kube/wait"
	"terraform-provider-kubernetes/internal/tree"
)

var resourceSource = source{
	schema: newSchema(0,
		"Reads one object of any kind. With a `wait` block it first waits for the object to exist, and to be as the block asks.",
		required("api_version", tftypes.String, "The object's API version, such as `apps/v1`."),
		required("kind", tftypes.String, "The object's kind."),
		computed("object", dynamic,
			"The object with its status, or null if it does not exist. Its managed fields, kubectl's last-applied annotation and a Secret's data are left out."),
		computed("sensitive_object", dynamic, "A Secret's `data`, in base64 and under that key. It is null for other kinds.").sensitive(),
		block("metadata", "Which object to read.",
			required("name", tftypes.String, "The object's name."),
			optional("namespace", tftypes.String, "The object's namespace. The default is `default`. A cluster-scoped kind ignores it."),
		).mandatory(),
		waitBlock,
		readTimeoutBlock(readTimeout),
	),
	check: func(config record) error {
		_, _, err := resourceOf(config)
		return errors.Join(err, checkAPIVersion(config), checkMetadata(config))
	},
	read: readResource,
}

func resourceOf(config record) (kinds.Ref, *wait.Spec, error) {
	var arguments struct {
		Wait []waitArguments `json:"wait"`
	}
	ref := refAt(config, firstMetadata, tree.Text(config.plain, "api_version"), tree.Text(config.plain, "kind"))
	if err := config.bind(&arguments); err != nil || len(arguments.Wait) == 0 {
		return ref, nil, err
	}
	spec := &wait.Spec{}
	return ref, spec, arguments.Wait[0].addTo(spec, tree.Path{tree.Key("wait"), tree.Index(0)})
}

func readResource(ctx context.Context, client *cluster.Client, config record) error {
	ref, spec, err := resourceOf(config)
	if err != nil {
		return err
	}
	found, err := lookup.Object(ctx, client, ref, spec)
	config.set("object", found.Public)
	config.set("sensitive_object", found.Sensitive)
	return err
}
