package acceptance

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"
)

const widgetDefinition = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.%[1]s}
spec:
  group: %[1]s
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - {name: v1, served: true, storage: true, subresources: %[2]s, schema: {openAPIV3Schema: %[3]s}}
`

// WidgetKind describes a custom kind for a test.
type WidgetKind struct {
	// Schema is the whole object's OpenAPI schema, in YAML.
	Schema            string
	StatusSubresource bool
}

// Widgets names the workspace's own custom resource.
func (w *Workspace) Widgets() schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: w.Namespace + ".example.com", Version: "v1", Resource: "widgets"}
}

// DefineWidgets creates or changes the CRD of [Workspace.Widgets], and returns
// once it is established.
func (w *Workspace) DefineWidgets(kind WidgetKind) {
	w.tb.Helper()
	schemaJSON, err := yaml.YAMLToJSON([]byte(kind.Schema))
	check(w.tb, err)
	subresources := "null"
	if kind.StatusSubresource {
		subresources = "{status: {}}"
	}
	const file = "widgets.crd.yaml"
	w.Write(file, fmt.Sprintf(widgetDefinition, w.Widgets().Group, subresources, schemaJSON))
	w.Kubectl("apply", "--server-side", "--filename", file)
	w.Kubectl("wait", "--for=jsonpath={.status.conditions[?(@.type=='Established')].status}=True", "--filename", file)
}
