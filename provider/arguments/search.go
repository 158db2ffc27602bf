package arguments

import (
	"cmp"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/provider/tf"
)

// SearchMembers select objects of one kind.
var SearchMembers = []tf.Member{
	tf.Required("api_version", tftypes.String, "The objects' API version, such as `apps/v1`."),
	tf.Required("kind", tftypes.String, "The objects' kind."),
	tf.Optional("namespace", tftypes.String, "The namespace to look in. The default is `default`. A cluster-scoped kind ignores it."),
	tf.Optional("all_namespaces", tftypes.Bool, "Whether to look in every namespace."),
	tf.Optional("label_selector", tftypes.String, "A label selector, such as `app=web,tier!=db`."),
	tf.Optional("field_selector", tftypes.String, "A field selector, such as `metadata.name!=default`."),
}

type searchArguments struct {
	APIVersion    string `json:"api_version"`
	Kind          string `json:"kind"`
	Namespace     string `json:"namespace"`
	AllNamespaces bool   `json:"all_namespaces"`
	LabelSelector string `json:"label_selector"`
	FieldSelector string `json:"field_selector"`
}

// SearchOf reads the [SearchMembers] of a configuration.
func SearchOf(config tf.Record) (cluster.Search, error) {
	var a searchArguments
	if err := config.Bind(&a); err != nil {
		return cluster.Search{}, err
	}
	query := cluster.Query{LabelSelector: a.LabelSelector, FieldSelector: a.FieldSelector}
	switch {
	case !a.AllNamespaces:
		query.Namespace = cmp.Or(a.Namespace, kinds.DefaultNamespace)
	case a.Namespace != "":
		return cluster.Search{}, tf.At(tree.At("all_namespaces"), errors.New("this cannot go with namespace. Remove one of the two"))
	}
	return cluster.Search{APIVersion: a.APIVersion, Kind: a.Kind, Query: query}, nil
}
