// Package function has the provider's functions. They need no cluster.
package function

import (
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/overlay"
	"terraform-provider-kubernetes/internal/render/stages"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
	"terraform-provider-kubernetes/provider/tf"
)

// A Function is called with known arguments, one for each parameter and then the variadic ones.
type Function struct {
	summary, description string
	parameters           []*tfprotov6.FunctionParameter
	variadic             *tfprotov6.FunctionParameter
	result               tftypes.Type
	call                 func(arguments []any) (any, error)
}

var oneText = []*tfprotov6.FunctionParameter{{Name: "text", Type: tftypes.String, Description: "YAML or JSON."}}

const asKubectl = " It reads as kubectl does: `0644` is 420, `yes` is true, and 64-bit integers are exact."

const unlikeKustomize = " Remote resources, plugins and Helm charts are refused, " +
	"and a patch of this kustomization that matches no object is an error."

var kustomizeOptions = &tfprotov6.FunctionParameter{
	Name: "options", Type: tf.Dynamic, AllowNullValue: true,
	Description: "At most one object. With `unmatched_patches = \"ignore\"` a patch may match nothing, " +
		"and with `load_restrictor = \"none\"` a folder's kustomization may read files outside it.",
}

// All has the functions by name.
var All = map[string]Function{
	"manifest_decode": {
		summary:     "Decodes one Kubernetes object",
		description: "Returns the one object that the text holds." + asKubectl,
		parameters:  oneText,
		result:      tf.Dynamic,
		call:        decodeOne,
	},
	"manifest_decode_multi": {
		summary:     "Decodes a stream of Kubernetes objects",
		description: "Returns the objects of the text, in order. Empty documents are skipped, and a `List` gives its items." + asKubectl,
		parameters:  oneText,
		result:      tf.Dynamic,
		call:        decodeMany,
	},
	"manifest_encode": {
		summary:     "Encodes Kubernetes objects as YAML",
		description: "Returns the YAML of an object, or a stream with one document for each object of a list.",
		parameters:  []*tfprotov6.FunctionParameter{{Name: "value", Type: tf.Dynamic, Description: "An object, or a list of objects."}},
		result:      tftypes.String,
		call:        encodeObjects,
	},
	"manifest_bundle": {
		summary: "Splits an install bundle into stages",
		description: "Returns four maps of JSON text for `for_each`: `definitions` (Namespaces and CRDs), then `objects` and `secrets`, " +
			"and last `hooks` (webhook configurations, admission policies and APIServices). " +
			"A key is `Kind.group/namespace/name`, without the core group and the `default` namespace.",
		parameters: oneText,
		variadic: &tfprotov6.FunctionParameter{
			Name: "namespace", Type: tftypes.String, AllowNullValue: true, Description: "The namespace of the objects that name none. At most one.",
		},
		result: tftypes.Object{AttributeTypes: map[string]tftypes.Type{
			"definitions": tf.StringMap, "objects": tf.StringMap, "secrets": tf.StringMap, "hooks": tf.StringMap,
		}},
		call: splitBundle,
	},
	"manifest_kustomize": {
		summary:     "Changes manifests as kustomize does",
		description: "Returns the YAML that a kustomization makes of the manifests. It reads no files." + unlikeKustomize,
		parameters: []*tfprotov6.FunctionParameter{
			{Name: "manifests", Type: tf.Dynamic, Description: "A YAML or JSON text of any number of documents, an object, or a list of these."},
			{Name: "kustomization", Type: tf.Dynamic, Description: "An object with the fields of a `kustomization.yaml`, such as `images` and `patches`."},
		},
		variadic: kustomizeOptions,
		result:   tftypes.String,
		call:     kustomizeManifests,
	},
	"kustomize_build": {
		summary:     "Builds a kustomization folder",
		description: "Returns the YAML of the objects that `kustomize build` makes of a folder." + unlikeKustomize,
		parameters:  []*tfprotov6.FunctionParameter{{Name: "path", Type: tftypes.String, Description: "The folder that holds `kustomization.yaml`."}},
		variadic:    kustomizeOptions,
		result:      tftypes.String,
		call:        kustomizeFolder,
	},
}

func decodeOne(arguments []any) (any, error) {
	objects, err := decodeAll(arguments[0])
	if err == nil && len(objects) != 1 {
		return nil, fmt.Errorf("the text holds %d objects, not one. Use manifest_decode_multi or manifest_bundle", len(objects))
	}
	return tf.Only(objects), err
}

func decodeMany(arguments []any) (any, error) { return decodeAll(arguments[0]) }

// decodeAll asks for no name, which a configuration may yet merge in.
func decodeAll(text any) ([]any, error) {
	documents, err := stream.ReadStream(tree.Text(text))
	objects := make([]any, len(documents))
	for i, document := range documents {
		if ref := kinds.RefOf(document.Object); ref.APIVersion == "" || ref.Kind == "" {
			return nil, document.Errorf("this is no Kubernetes object, since it lacks apiVersion or kind; add them, or use yamldecode")
		}
		objects[i] = document.Object
	}
	return objects, err
}

func encodeObjects(arguments []any) (any, error) {
	values, isList := arguments[0].([]any)
	if !isList {
		values = arguments
	}
	objects := make([]tree.Object, len(values))
	for i, value := range values {
		var isObject bool
		if objects[i], isObject = value.(tree.Object); !isObject {
			return nil, fmt.Errorf("the value must be an object or a list of objects, but has %s in the place of one", tree.Describe(value))
		}
	}
	return stream.EncodeStream(objects)
}

func splitBundle(arguments []any) (any, error) {
	if len(arguments) > 2 {
		return nil, errors.New("manifest_bundle takes the text and at most one namespace")
	}
	split, err := stages.Split(tree.Text(arguments[0]), tree.Text(tf.Only(arguments[1:])))
	return tree.Object{
		"definitions": tf.TextObject(split.Definitions),
		"objects":     tf.TextObject(split.Objects),
		"secrets":     tf.TextObject(split.Secrets),
		"hooks":       tf.TextObject(split.Interceptors),
	}, err
}

func kustomizeManifests(arguments []any) (any, error) {
	options, err := overlayOptions(arguments[2:])
	if err != nil {
		return nil, err
	}
	return overlay.Apply(arguments[0], arguments[1], options)
}

func kustomizeFolder(arguments []any) (any, error) {
	options, err := overlayOptions(arguments[1:])
	if err != nil {
		return nil, err
	}
	return overlay.Build(tree.Text(arguments[0]), options)
}

func overlayOptions(variadic []any) (overlay.Options, error) {
	if len(variadic) > 1 {
		return overlay.Options{}, errors.New("there is more than one argument with options; put them all into one object")
	}
	return overlay.ParseOptions(tf.Only(variadic))
}
