package acceptance

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// GadgetHCL declares a Widget, see [Workspace.DefineWidgets].
const GadgetHCL = `
resource "kubernetes_manifest" "gadget" {
  manifest = { apiVersion = "${var.ns}.example.com/v1", kind = "Widget", metadata = { name = "gadget", namespace = var.ns } }
}`

// ConfigMapHCL declares a resource and its ConfigMap. More goes into the resource's block.
func ConfigMapHCL(name, text string, more ...string) string {
	return fmt.Sprintf(`
resource "kubernetes_manifest" %[1]q {
  manifest = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = %[1]q, namespace = var.ns }, data = { text = %[2]q, by = "us" } }
  %[3]s
}`, name, text, strings.Join(more, "\n"))
}

// ToJSON returns a value as JSON text.
func ToJSON(t *testing.T, v any) string {
	t.Helper()
	data, err := json.Marshal(v)
	check(t, err)
	return string(data)
}
