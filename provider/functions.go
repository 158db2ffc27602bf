package provider

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/bundle"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

// A function is called with known arguments, one for each parameter and then the variadic ones.
type function struct {
	summary, description string
	parameter, variadic  *tfprotov6.FunctionParameter
	result               tftypes.Type
	call                 func(arguments []any) (any, error)
}

var textParameter = &tfprotov6.FunctionParameter{Name: "text", Type: tftypes.String, Description: "YAML or JSON."}

const asKubectl = " It reads as kubectl does: `0644` is 420, `yes` is true, and 64-bit integers are exact."

var functions = map[string]function{
	"manifest_decode": {
		summary:     "Decodes one Kubernetes object",
		description: "Returns the one object that the text holds." + asKubectl,
		parameter:   textParameter,
		result:      dynamic,
		call:        decodeOne,
	},
	"manifest_decode_multi": {
		summary:     "Decodes a stream of Kubernetes objects",
		description: "Returns the objects of the text, in order. Empty documents are skipped, and a `List` gives its items." + asKubectl,
		parameter:   textParameter,
		result:      dynamic,
		call:        decodeMany,
	},
	"manifest_encode": {
		summary:     "Encodes Kubernetes objects as YAML",
		description: "Returns the YAML of an object, or a stream with one document for each object of a list.",
		parameter:   &tfprotov6.FunctionParameter{Name: "value", Type: dynamic, Description: "An object, or a list of objects."},
		result:      tftypes.String,
		call:        encodeObjects,
	},
	"manifest_bundle": {
		summary: "Splits an install bundle into stages",
		description: "Returns four maps of JSON text for `for_each`: `definitions` (Namespaces and CRDs), then `objects` and `secrets`, " +
			"and last `hooks` (webhook configurations, admission policies and APIServices). " +
			"A key is `Kind.group/namespace/name`, without the core group and the `default` namespace.",
		parameter: textParameter,
		variadic: &tfprotov6.FunctionParameter{
			Name: "namespace", Type: tftypes.String, AllowNullValue: true, Description: "The namespace of the objects that name none. At most one.",
		},
		result: tftypes.Object{AttributeTypes: map[string]tftypes.Type{
			"definitions": stringMap, "objects": stringMap, "secrets": stringMap, "hooks": stringMap,
		}},
		call: splitBundle,
	},
}

func decodeOne(arguments []any) (any, error) {
	objects, err := decodeAll(arguments[0])
	if err == nil && len(objects) != 1 {
		return nil, fmt.Errorf("the text holds %d objects, not one. Use manifest_decode_multi or manifest_bundle", len(objects))
	}
	return only(objects), err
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
	objects, isList := arguments[0].([]any)
	if !isList {
		objects = arguments
	}
	documents := make([]string, len(objects))
	for i, object := range objects {
		if _, isObject := object.(tree.Object); !isObject {
			return nil, fmt.Errorf("the value must be an object or a list of objects, but has %s in the place of one", tree.Describe(object))
		}
		var err error
		if documents[i], err = stream.EncodeYAML(object); err != nil {
			return nil, err
		}
	}
	return strings.Join(documents, "---\n"), nil
}

func splitBundle(arguments []any) (any, error) {
	if len(arguments) > 2 {
		return nil, errors.New("manifest_bundle takes the text and at most one namespace")
	}
	stages, err := bundle.Split(tree.Text(arguments[0]), tree.Text(only(arguments[1:])))
	return tree.Object{
		"definitions": textObject(stages.Definitions),
		"objects":     textObject(stages.Objects),
		"secrets":     textObject(stages.Secrets),
		"hooks":       textObject(stages.Hooks),
	}, err
}

func textObject(texts map[string]string) tree.Object {
	object := make(tree.Object, len(texts))
	for key, text := range texts {
		object[key] = text
	}
	return object
}
