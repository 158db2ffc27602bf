package source

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/lookup"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/provider/arguments"
	"terraform-provider-kubernetes/provider/tf"
)

var resourcesSource = Source{
	Schema: tf.NewSchema(0, "Lists the objects of one kind, page by page until it has them all.", slices.Concat(arguments.SearchMembers, []tf.Member{
		tf.Optional("limit", tftypes.Number, "The most objects to return. The default, like `0`, is all of them."),
		tf.Computed("objects", tf.Dynamic, "The objects in the server's order, each as `kubernetes_resource` gives it."),
		tf.Computed("sensitive_objects", tf.Dynamic, "For each of `objects`, at the same index, what `kubernetes_resource` gives as `sensitive_object`.").Sensitive(),
	})...),
	check: func(config tf.Record) error {
		_, err := limitedSearchOf(config)
		return errors.Join(err, checkAPIVersion(config), checkNames(config, nil))
	},
	read: readResources,
}

func limitedSearchOf(config tf.Record) (cluster.Search, error) {
	search, err := arguments.SearchOf(config)
	switch limit := config.Plain["limit"].(type) {
	case nil, tree.Unknown:
		return search, err
	case int64:
		if search.Limit = limit; limit >= 0 {
			return search, err
		}
	}
	return search, errors.Join(err, tf.At(tree.At("limit"), errors.New("this must be a whole number, or 0 for no limit")))
}

func readResources(ctx context.Context, client *cluster.Client, config tf.Record) error {
	search, err := limitedSearchOf(config)
	if err != nil {
		return err
	}
	all, err := lookup.Objects(ctx, client, search)
	public, sensitive := make([]any, len(all)), make([]any, len(all))
	for i, found := range all {
		public[i], sensitive[i] = found.Public, found.Sensitive
	}
	config.Set("objects", public)
	config.Set("sensitive_objects", sensitive)
	return err
}
