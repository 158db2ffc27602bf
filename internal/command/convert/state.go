package convert

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"terraform-provider-kubernetes/internal/tree"
)

// A stateModule is one instance of a module, as "terraform show -json" prints it.
type stateModule struct {
	// Address is empty for the root module.
	Address   string          `json:"address"`
	Resources []stateInstance `json:"resources"`
	Children  []stateModule   `json:"child_modules"`
}

// A stateInstance is one instance of a resource.
type stateInstance struct {
	Mode string `json:"mode"`
	Type string `json:"type"`
	Name string `json:"name"`
	// Index is a number under count, a string under for_each, and otherwise nil.
	Index    any             `json:"index"`
	Provider string          `json:"provider_name"`
	Values   json.RawMessage `json:"values"`
	// Marks has the shape of Values, with true where a value is sensitive.
	Marks      any      `json:"sensitive_values"`
	DependsOn  []string `json:"depends_on"`
	Tainted    bool     `json:"tainted"`
	DeposedKey string   `json:"deposed_key"`
}

// stateValues are the arguments that say how a resource treats its object.
type stateValues struct {
	Timeouts            map[string]string `json:"timeouts"`
	WaitForRollout      bool              `json:"wait_for_rollout"`
	WaitForCompletion   bool              `json:"wait_for_completion"`
	WaitForLoadBalancer bool              `json:"wait_for_load_balancer"`
	WaitUntilBound      bool              `json:"wait_until_bound"`
	WaitForAccount      bool              `json:"wait_for_default_service_account"`
	// The rest are those of kubectl_manifest.
	WaitFor         []struct{} `json:"wait_for"`
	ForceNew        bool       `json:"force_new"`
	ForceConflicts  bool       `json:"force_conflicts"`
	ApplyOnly       bool       `json:"apply_only"`
	IgnoreFields    []string   `json:"ignore_fields"`
	SensitiveFields []string   `json:"sensitive_fields"`
}

// A stateResource is one resource block in one instance of a module.
type stateResource struct {
	module, resourceType, name string
	instances                  []stateInstance
}

// readState returns the managed resources of all modules.
func readState(source Source) ([]*stateResource, error) {
	// PowerShell saves a command's output as UTF-16.
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), source.Text)
	var state struct {
		Values struct {
			Root *stateModule `json:"root_module"`
		} `json:"values"`
	}
	if err = cmp.Or(err, json.Unmarshal([]byte(text), &state)); err == nil && state.Values.Root == nil {
		err = errors.New("it has no values.root_module")
	}
	if err != nil {
		return nil, fmt.Errorf(`%s is not what "terraform show -json" prints for a state with resources: %w. `+
			"Run that command in the root module, without a plan file, and pass its output", source.Name, err)
	}
	return state.Values.Root.resources(), nil
}

func (m stateModule) resources() []*stateResource {
	var resources []*stateResource
	byName := map[[2]string]*stateResource{}
	for _, instance := range m.Resources {
		if instance.Mode != "managed" {
			continue
		}
		key := [2]string{instance.Type, instance.Name}
		if byName[key] == nil {
			byName[key] = &stateResource{module: m.Address, resourceType: instance.Type, name: instance.Name}
			resources = append(resources, byName[key])
		}
		byName[key].instances = append(byName[key].instances, instance)
	}
	for _, r := range resources {
		// The CLIs sort instances as text, which puts [10] before [2].
		slices.SortStableFunc(r.instances, func(a, b stateInstance) int { return a.count() - b.count() })
	}
	for _, child := range m.Children {
		resources = append(resources, child.resources()...)
	}
	return resources
}

// addressIn returns the resource's address as seen from a module that holds it.
func (r *stateResource) addressIn(module string) string {
	path := strings.TrimPrefix(r.module, module) + "." + r.resourceType + "." + r.name
	return strings.TrimPrefix(path, ".")
}

var instanceKey = regexp.MustCompile(`\[(\d+|"(\\.|[^"\\])*")\]`)

// withoutKeys returns an address as depends_on has it in state.
func withoutKeys(address string) string {
	return instanceKey.ReplaceAllString(address, "")
}

// count returns the instance's count.index, or zero if it has none.
func (i stateInstance) count() int {
	index, _ := i.Index.(float64)
	return int(index)
}

// sensitiveTexts returns the strings that Terraform would not print.
func (i stateInstance) sensitiveTexts() (map[string]bool, error) {
	var values any
	if err := json.Unmarshal(i.Values, &values); err != nil {
		return nil, err
	}
	marked := tree.Find(i.Marks, func(mark any) bool { return mark == true })
	texts := map[string]bool{}
	for _, path := range tree.Find(values, tree.IsScalar) {
		if text, _ := path.Get(values).(string); text != "" && marked.Cover(path) {
			texts[text] = true
		}
	}
	return texts, nil
}
