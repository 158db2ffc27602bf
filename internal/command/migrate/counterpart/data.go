package counterpart

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	core "k8s.io/api/core/v1"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/command/migrate/source"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

var nameArguments = []string{"name", "namespace"}

func typedData(block *source.Block, ref kinds.Ref) *Counterpart {
	metadata := block.Body.Block("metadata")
	// A name is still read from the argument. That is known if the read has to wait for the apply, and if it finds no object.
	read := func(steps []source.Step) (reading, bool) {
		if len(steps) > 2 && steps[0].Name == "metadata" && slices.Contains(nameArguments, steps[2].Name) && metadata.Get(steps[2].Name) != nil {
			return reading{}, true
		}
		return typed{ref: ref}.read(steps)
	}
	return &Counterpart{Type: resourceType, read: read, write: func(d *draft, own *source.Body) {
		if metadata.Value("name") == nil {
			d.fail(d.block.Range, "its metadata is not a plain block with a name")
			return
		}
		const why = "it has no say in which object is read"
		items := metadata.Items()
		for i, entry := range metadata.Entries {
			if !slices.Contains(nameArguments, entry.Name) {
				items[i] = dropped(entry, why)
			}
		}
		d.add(hcltext.Set("api_version", hcltext.Quote(ref.APIVersion)), hcltext.Set("kind", hcltext.Quote(ref.Kind)))
		d.add(own.Get("metadata").With(hcltext.Block("metadata", items...)).Spaced())
		for _, entry := range own.Without("metadata").Entries {
			d.add(dropped(entry, why))
		}
	}}
}

func allNamespaces(*source.Block) *Counterpart {
	return &Counterpart{
		Type: resourcesType,
		write: func(d *draft, _ *source.Body) {
			d.add(hcltext.Set("api_version", `"v1"`), hcltext.Set("kind", `"Namespace"`))
		},
		read: func(steps []source.Step) (reading, bool) {
			return reading{used: 1, wrap: around("tolist(", ".objects[*].metadata.name)")}, steps[0].Name == "namespaces"
		},
	}
}

// nodeList has the shape of the old data source.
type nodeList struct {
	Nodes []core.Node `json:"nodes"`
}

func nodes(*source.Block) *Counterpart {
	write := func(d *draft, own *source.Body) {
		d.add(hcltext.Set("api_version", `"v1"`), hcltext.Set("kind", `"Node"`))
		if labels := own.Block("metadata").Get("labels"); labels != nil && labels.Value != nil {
			d.add(labels.Set("label_selector", `join(",", [for key, value in `+labels.Value.Text()+` : "${key}=${value}"])`))
		} else if entry := own.Get("metadata"); entry != nil {
			d.fail(entry.Range, "its metadata is not a plain block with labels")
		}
	}
	return &Counterpart{Type: resourcesType, write: write, read: func(steps []source.Step) (reading, bool) {
		r, ok := routeOf(reflect.TypeFor[nodeList](), nil, steps)
		if !ok || r.last.isBlock() {
			return reading{}, false
		}
		r.steps[0] = ".objects"
		return readField(r, false), true
	}}
}

// sharedTypes are those that this provider has under the same name.
var sharedTypes = []string{
	manifestType, resourceType, resourcesType, "data.kubernetes_secret", "data.kubernetes_secret_v1", "data.kubernetes_server_version",
	"data.kubernetes_service_account", "data.kubernetes_service_account_v1", "ephemeral.kubernetes_token_request_v1",
}

// readOnlyHere are arguments of those types that this provider only puts out.
var readOnlyHere = []string{"binary_data", "id", "object", "objects", "token"}

func shared(block *source.Block) *Counterpart {
	c := &Counterpart{write: func(d *draft, own *source.Body) {
		for _, entry := range slices.Concat(own.All(readOnlyHere...), own.Block("metadata").All("labels", "annotations", "generate_name")) {
			d.fail(entry.Range, "%s cannot be set here", entry.Name)
		}
		if equals(own.Value("kind"), "Secret") == "true" {
			d.fail(own.Get("kind").Range, "a Secret's data is in sensitive_object here, and not in object")
		}
	}}
	if block.Name == "resource" {
		c.read = func(steps []source.Step) (reading, bool) { return readManifest(block, steps) }
	}
	return c
}

// readManifest leaves a reference to the old provider's kubernetes_manifest as it is, and notes what it reads.
// The manifest's kind may be anything, so any field but a name or a label may be free text.
func readManifest(block *source.Block, steps []source.Step) (reading, bool) {
	if steps[0].Name != "object" {
		return reading{}, true
	}
	var path tree.Path
	for _, step := range steps[1:] {
		if index, err := strconv.Atoi(strings.Trim(step.Text(), ".[] ")); err == nil {
			path = path.Child(tree.Index(index))
		} else if step.Name == "" {
			break
		} else {
			path = path.Child(tree.Key(step.Name))
		}
	}
	isSecret := slices.Contains(kindsIn(block.Body.Value("manifest")), "Secret")
	isShown := alwaysInObject.Cover(path) || tree.At("metadata", "labels").Covers(path)
	return reading{field: path, isHidden: !isShown}, len(path) > 0 && (!isSecret || !secretData.Covers(path))
}
