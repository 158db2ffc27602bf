package crd

import (
	"context"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	kubeversion "k8s.io/apimachinery/pkg/util/version"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"terraform-provider-kubernetes/internal/kube/cluster"
)

// A release is a minor version of Kubernetes 1. The validation that is linked in is the newest
// release's, so this file takes back what an older server does not do by default.
type release uint

const (
	// ratchetsFrom lets an update keep an invalid value that it does not change.
	ratchetsFrom release = 30
	// numberFormatsFrom holds numbers, and the limits on them, to the range of int32 or float.
	numberFormatsFrom release = 36

	// lenient stands for a server that cannot be asked. It ratchets, and knows only the first formats.
	lenient = ratchetsFrom
	// strictest finds every fault that any release finds in a new object.
	strictest release = 1000
)

// releaseOf asks the server once. Whatever keeps it from answering, the next request meets and reports.
func releaseOf(ctx context.Context, client *cluster.Client) release {
	minor, err := client.MinorVersion(ctx)
	if err != nil || minor == 0 {
		return lenient
	}
	return release(minor)
}

func (r release) onUpdate() leniency {
	if r >= ratchetsFrom {
		return letOffUnchanged
	}
	return letOffListKeys
}

// validator checks a schema's rules, but for CEL and the formats that the release ignores.
func (r release) validator(props *apiextensions.JSONSchemaProps) (validation.SchemaValidator, error) {
	// A server enforces a format of strings one release after it has learned it, so that it can be rolled back.
	stripUnknown := validation.StripUnsupportedFormatsPostProcessorForVersion(kubeversion.MajorMinor(1, uint(r)-1))
	var converted spec.Schema
	err := validation.ConvertJSONSchemaPropsWithPostProcess(props, &converted, func(s *spec.Schema) error {
		if r < numberFormatsFrom && len(s.Type) == 1 && s.Type[0] != "string" {
			s.Format = ""
		}
		return stripUnknown(s)
	})
	if err != nil {
		return nil, err
	}
	return validation.NewSchemaValidatorFromOpenAPI(&converted), nil
}
