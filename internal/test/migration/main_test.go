// Package migration holds the migrate command against hashicorp/kubernetes itself. That provider's schema says
// which arguments there are, and the objects that it writes say what each means.
package migration

import (
	"encoding/json"
	"os"
	"testing"

	"terraform-provider-kubernetes/internal/test/acceptance"
)

const oldProvider = "registry.terraform.io/hashicorp/kubernetes"

func TestMain(m *testing.M) {
	acceptance.FrugalMain(m)
}

// A schema is that of a block, or of an argument with arguments of its own, as "providers schema -json" prints it.
type schema struct {
	Attributes map[string]attribute `json:"attributes"`
	Blocks     map[string]struct {
		Block    *schema `json:"block"`
		Nesting  string  `json:"nesting_mode"`
		MaxItems int     `json:"max_items"`
	} `json:"block_types"`
	Nesting string `json:"nesting_mode"`
}

type attribute struct {
	Type     any     `json:"type"`
	Nested   *schema `json:"nested_type"`
	Required bool    `json:"required"`
	Optional bool    `json:"optional"`
}

// useOldProvider switches a workspace to a version of it, and returns the schemas of its resources.
func useOldProvider(t *testing.T, w *acceptance.Workspace, version string) map[string]*schema {
	w.Use(oldProvider, version)
	var printed struct {
		Providers map[string]struct {
			Resources map[string]struct{ Block *schema } `json:"resource_schemas"`
		} `json:"provider_schemas"`
	}
	acceptance.Check(t, json.Unmarshal([]byte(w.Exec(string(w.CLI), "providers", "schema", "-json")), &printed))
	schemas := map[string]*schema{}
	for name, resource := range printed.Providers[oldProvider].Resources {
		schemas[name] = resource.Block
	}
	if delete(schemas, "kubernetes_manifest"); len(schemas) == 0 {
		t.Fatalf("%s has no typed resources", version)
	}
	return schemas
}

func readText(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	acceptance.Check(t, err)
	return string(text)
}
