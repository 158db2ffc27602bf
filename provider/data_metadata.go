package provider

import (
	"cmp"
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/lookup"
	"terraform-provider-kubernetes/internal/tree"
)

// firstMetadata is where a data source names its object.
var firstMetadata = tree.Path{tree.Key("metadata"), tree.Index(0)}

// metadataBlock names a Secret or a service account, and reports on it.
var metadataBlock = block("metadata", "Which object to read, and its metadata.",
	required("name", tftypes.String, "The object's name."),
	optional("namespace", tftypes.String, "The object's namespace. The default is `default`.").defaulted(),
	computed("labels", stringMap, "The object's labels."),
	computed("annotations", stringMap, "The object's annotations, without kubectl's last-applied configuration."),
	computed("uid", tftypes.String, "The object's uid. It is empty if the object does not exist."),
	computed("resource_version", tftypes.String, "The object's resource version."),
	computed("generation", tftypes.Number, "The object's generation, which is 0 for a kind that counts none."),
	computed("generate_name", tftypes.String, "The prefix from which the server made the name, if it did."),
).mandatory()

// readCore reads the object that [metadataBlock] names, and fills that block.
func readCore(ctx context.Context, client *cluster.Client, config record, kind string) (tree.Object, error) {
	ref := coreRefAt(config, firstMetadata, kind)
	live, err := lookup.Usable(ctx, client, ref)
	setMetadata(config, ref, live)
	if err == nil && live == nil {
		err = absentError{ref}
	}
	return live, err
}

// setMetadata fills id and [metadataBlock]. What the object lacks reads as
// empty rather than null, as in hashicorp/kubernetes.
func setMetadata(config record, ref kinds.Ref, live tree.Object) {
	metadata, _ := live["metadata"].(tree.Object)
	labels, _ := metadata["labels"].(tree.Object)
	annotations, _ := metadata["annotations"].(tree.Object)
	generation, _ := metadata["generation"].(int64)
	config.set("id", ref.Namespace+"/"+ref.Name)
	config.set("metadata", []any{tree.Object{
		"name":             ref.Name,
		"namespace":        cmp.Or[any](firstMetadata.Child(tree.Key("namespace")).Get(config.plain), ref.Namespace),
		"labels":           labels,
		"annotations":      annotations,
		"uid":              kinds.UID(live),
		"resource_version": tree.Text(metadata, "resourceVersion"),
		"generation":       generation,
		"generate_name":    tree.Text(metadata, "generateName"),
	}})
}

// refAt returns the object that the block at path names.
func refAt(config record, path tree.Path, apiVersion, kind string) kinds.Ref {
	named := path.Get(config.plain)
	return kinds.Ref{APIVersion: apiVersion, Kind: kind, Namespace: tree.Text(named, "namespace"), Name: tree.Text(named, "name")}
}

// coreRefAt is [refAt] for a namespaced kind of the core group.
func coreRefAt(config record, path tree.Path, kind string) kinds.Ref {
	return refAt(config, path, "v1", kind).Scoped(true)
}

func checkMetadata(config record) error { return checkNames(config, firstMetadata) }

// checkNames checks the name and the namespace in the block at path, as far as they are known.
func checkNames(config record, path tree.Path) error {
	name, namespace := path.Child(tree.Key("name")), path.Child(tree.Key("namespace"))
	return errors.Join(checkText(config, name, checkName), checkText(config, namespace, kinds.CheckName))
}

func checkName(name string) error {
	if name == "" {
		return errors.New("this is empty. Give a name; if it is an account's default_secret_name, create a token Secret for the account first")
	}
	return kinds.CheckName(name)
}

func checkAPIVersion(config record) error {
	return checkText(config, tree.At("api_version"), kinds.CheckAPIVersion)
}

func checkText(config record, path tree.Path, check func(string) error) error {
	if text, isKnown := path.Get(config.plain).(string); isKnown {
		return at(path, check(text))
	}
	return nil
}
