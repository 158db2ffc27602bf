package acceptance

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// A typedSchema is what "providers schema -json" says of a resource's metadata.
type typedSchema struct {
	Block struct {
		Attributes map[string]struct {
			Nested *typedFields `json:"nested_type"`
		} `json:"attributes"`
		Blocks map[string]struct {
			Block typedFields `json:"block"`
		} `json:"block_types"`
	} `json:"block"`
}

type typedFields struct {
	Attributes map[string]struct{} `json:"attributes"`
}

// metadata returns that attribute as state would hold it.
func (s typedSchema) metadata(namespace string) string {
	fields, format := s.Block.Blocks["metadata"].Block, `[{"name": "absent"%s}]`
	if nested := s.Block.Attributes["metadata"].Nested; nested != nil {
		fields, format = *nested, `{"name": "absent"%s}`
	}
	if _, isNamespaced := fields.Attributes["namespace"]; isNamespaced {
		return fmt.Sprintf(format, `, "namespace": "`+namespace+`"`)
	}
	return fmt.Sprintf(format, "")
}

var (
	typedName = regexp.MustCompile(`^kubernetes_(\w+?)(?:_v\d(?:beta\d)?)?$`)
	// notMovable are the resources for a part of an object, for a request, or for a kind that no cluster has any more.
	notMovable = regexp.MustCompile(`^(annotations|labels|env|node_taint|\w+_data|default_service_account|` +
		`\w+_request|pod_security_policy)$`)
)

// Each resource of the real provider gets a state of its own shape, which names an object that does not
// exist. The cluster can say that only of a kind that it serves.
func TestEveryTypedResourceNamesItsObject(t *testing.T) {
	t.Parallel()
	NeedPeers(t)
	for _, version := range []string{"2.38.0", "3.1.0"} {
		w := NewWorkspace(t, Terraform, SharedCluster(t))
		schemas := typedSchemas(t, w, version)
		var resources []string
		for name, schema := range schemas {
			resources = append(resources, fmt.Sprintf(
				`{"mode": "managed", "type": %q, "name": "it", "values": {"metadata": %s}}`, name, schema.metadata(w.Namespace)))
		}
		w.Write("state.json", `{"values": {"root_module": {"resources": [`+strings.Join(resources, ",")+`]}}}`)
		said := w.expect(ExitError, ProviderBinary(), "convert", "--from-state", "state.json").Printed()
		for name := range schemas {
			kind := typedName.FindStringSubmatch(name)[1]
			want := fmt.Sprintf("%s (%s/)?absent: it does not exist", strings.ReplaceAll(kind, "_", ""), w.Namespace)
			if notMovable.MatchString(kind) {
				want = "only kubectl_manifest"
			}
			if !regexp.MustCompile("(?i)" + name + `\.it is left as it is: ` + want).MatchString(said) {
				t.Errorf("%s of %s: want %q in: %s", name, version, want, regexp.MustCompile(name+`\.it .{0,200}`).FindString(said))
			}
		}
	}
}

func typedSchemas(t *testing.T, w *Workspace, version string) map[string]typedSchema {
	const source = "registry.terraform.io/hashicorp/kubernetes"
	w.Use(source, version)
	var printed struct {
		Providers map[string]struct {
			Resources map[string]typedSchema `json:"resource_schemas"`
		} `json:"provider_schemas"`
	}
	check(t, json.Unmarshal([]byte(w.Exec(string(w.CLI), "providers", "schema", "-json")), &printed))
	schemas := printed.Providers[source].Resources
	if delete(schemas, "kubernetes_manifest"); len(schemas) == 0 {
		t.Fatalf("%s has no typed resources", version)
	}
	return schemas
}
