package source

import (
	"cmp"
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/lookup"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/provider/tf"
)

// firstMetadata is where a data source names its object.
var firstMetadata = tree.Path{tree.Key("metadata"), tree.Index(0)}

// metadataBlock names a Secret or a service account, and reports on it.
var metadataBlock = tf.Block("metadata", "Which object to read, and its metadata.",
	tf.Required("name", tftypes.String, "The object's name."),
	tf.Optional("namespace", tftypes.String, "The object's namespace. The default is `default`.").Defaulted(),
	tf.Computed("labels", tf.StringMap, "The object's labels."),
	tf.Computed("annotations", tf.StringMap, "The object's annotations, without kubectl's last-applied configuration and those that repeat a Secret's values."),
	tf.Computed("uid", tftypes.String, "The object's uid. It is empty if the object does not exist."),
	tf.Computed("resource_version", tftypes.String, "The object's resource version."),
	tf.Computed("generation", tftypes.Number, "The object's generation, which is 0 for a kind that counts none."),
	tf.Computed("generate_name", tftypes.String, "The prefix from which the server made the name, if it did."),
).Mandatory()

// readCore reads the object that [metadataBlock] names, and fills that block.
func readCore(ctx context.Context, client *cluster.Client, config tf.Record, kind string) (tree.Object, error) {
	ref := coreRefAt(config, firstMetadata, kind)
	live, err := lookup.Usable(ctx, client, ref)
	setMetadata(config, ref, live)
	if err == nil && live == nil {
		err = AbsentError{ref}
	}
	return live, err
}

// setMetadata fills id and [metadataBlock]. What the object lacks reads as
// empty rather than null, as in hashicorp/kubernetes.
func setMetadata(config tf.Record, ref kinds.Ref, live tree.Object) {
	metadata, _ := live["metadata"].(tree.Object)
	labels, _ := metadata["labels"].(tree.Object)
	annotations, _ := metadata["annotations"].(tree.Object)
	generation, _ := metadata["generation"].(int64)
	config.Set("id", ref.Namespace+"/"+ref.Name)
	config.Set("metadata", []any{tree.Object{
		"name":             ref.Name,
		"namespace":        cmp.Or[any](firstMetadata.Child(tree.Key("namespace")).Get(config.Plain), ref.Namespace),
		"labels":           labels,
		"annotations":      annotations,
		"uid":              kinds.UID(live),
		"resource_version": tree.Text(metadata, "resourceVersion"),
		"generation":       generation,
		"generate_name":    tree.Text(metadata, "generateName"),
	}})
}

// refAt returns the object that the block at path names.
func refAt(config tf.Record, path tree.Path, apiVersion, kind string) kinds.Ref {
	named := path.Get(config.Plain)
	return kinds.Ref{APIVersion: apiVersion, Kind: kind, Namespace: tree.Text(named, "namespace"), Name: tree.Text(named, "name")}
}

// coreRefAt is [refAt] for a namespaced kind of the core group.
func coreRefAt(config tf.Record, path tree.Path, kind string) kinds.Ref {
	return refAt(config, path, "v1", kind).Scoped(true)
}

func checkMetadata(config tf.Record) error { return checkNames(config, firstMetadata) }

// checkNames checks the name and the namespace in the block at path, as far as they are known.
func checkNames(config tf.Record, path tree.Path) error {
	name, namespace := path.Child(tree.Key("name")), path.Child(tree.Key("namespace"))
	return errors.Join(checkText(config, name, checkName), checkText(config, namespace, kinds.CheckName))
}

func checkName(name string) error {
	if name == "" {
		return errors.New("this is empty. Give a name; if it is an account's default_secret_name, create a token Secret for the account first")
	}
	return kinds.CheckName(name)
}

func checkAPIVersion(config tf.Record) error {
	return checkText(config, tree.At("api_version"), kinds.CheckAPIVersion)
}

func checkText(config tf.Record, path tree.Path, check func(string) error) error {
	if text, isKnown := path.Get(config.Plain).(string); isKnown {
		return tf.At(path, check(text))
	}
	return nil
}
