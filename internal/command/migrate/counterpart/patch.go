package counterpart

import (
	"reflect"
	"slices"

	core "k8s.io/api/core/v1"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/command/migrate/source"
	"terraform-provider-kubernetes/internal/kube/kinds"
)

// patchArguments say how a resource for a part of an object writes it.
var patchArguments = []string{"field_manager", "force"}

// A patcher returns the members that a resource for a part of an object adds to metadata, and those beside it.
type patcher func(d *draft, own *source.Body) (metadata, others []hcltext.Item)

// patchOf is for the resources that name their object's kind in arguments, and for a node's taints.
func patchOf(fields patcher) func(*source.Block) *Counterpart {
	write := func(d *draft, own *source.Body) {
		metadata := own.Block("metadata")
		if metadata == nil {
			d.fail(d.block.Range, "its metadata is not a plain block")
			return
		}
		inMetadata, others := fields(d, own)
		members := []hcltext.Item{
			hcltext.Set("apiVersion", orDefault(own.Value("api_version"), `"v1"`)),
			hcltext.Set("kind", orDefault(own.Value("kind"), `"Node"`)),
			own.Get("metadata").Set("metadata", hcltext.Object(append(metadata.Items(), inMetadata...)...)),
		}
		d.add(hcltext.Set("manifest", hcltext.Object(append(members, others...)...)))
		patchOwnership(d, own)
	}
	return func(*source.Block) *Counterpart {
		return &Counterpart{Type: manifestType, write: write, read: readName}
	}
}

func readName(steps []source.Step) (reading, bool) {
	r, ok := routeOf(reflect.TypeFor[core.Node](), nil, steps)
	return reading{used: r.used, steps: append([]string{".object"}, r.steps...)}, ok && alwaysInObject.Cover(r.path)
}

// patchOwnership gives the patch a manager of its own. The old default, "Terraform", is that of whole manifests here.
func patchOwnership(d *draft, own *source.Body) {
	name := hcltext.Quote("terraform-" + d.Name)
	if given := own.Value("field_manager"); given != nil && !given.Is(`"Terraform"`) {
		name = orDefault(given, name)
	}
	d.add(hcltext.Set("ownership", `"patch"`).Spaced())
	d.addBlock("field_manager", append([]hcltext.Item{hcltext.Set("name", name)}, setUnless("false", "force_conflicts", orDefault(own.Value("force"), "false"))...)...)
}

// asMember returns an argument under another name, or nothing if the block lacks it.
func asMember(own *source.Body, argument, key string) []hcltext.Item {
	if entry := own.Get(argument); entry != nil && entry.Value != nil {
		return []hcltext.Item{entry.Set(key, entry.Value.Text())}
	}
	return nil
}

func labels(_ *draft, own *source.Body) (metadata, others []hcltext.Item) {
	return asMember(own, "labels", "labels"), nil
}

func annotations(_ *draft, own *source.Body) (metadata, others []hcltext.Item) {
	if inTemplate := asMember(own, "template_annotations", "annotations"); inTemplate != nil {
		others = inPodTemplate(own, nest(inTemplate, "metadata"))
	}
	return asMember(own, "annotations", "annotations"), others
}

func environment(d *draft, own *source.Body) (metadata, others []hcltext.Item) {
	list, argument := "containers", "container"
	if init := own.Get("init_container"); init != nil && own.Get("container") != nil {
		d.requireUnset(init, "it stands beside container")
	} else if init != nil {
		list, argument = "initContainers", "init_container"
	}
	container := place{body: &source.Body{Entries: own.All("env")}, goType: reflect.TypeFor[core.Container](), kind: "container"}
	return nil, inPodTemplate(own, nest([]hcltext.Item{hcltext.Set(list, "["+d.object(container, asMember(own, argument, "name")...)+"]")}, "spec"))
}

func taints(d *draft, own *source.Body) (metadata, others []hcltext.Item) {
	spec := place{body: &source.Body{Entries: own.All("taint")}, goType: reflect.TypeFor[core.NodeSpec](), kind: "Node"}
	return nil, []hcltext.Item{hcltext.Set("spec", d.object(spec))}
}

// inPodTemplate returns the member that holds those of a workload's pod template.
func inPodTemplate(own *source.Body, members []hcltext.Item) []hcltext.Item {
	inWorkload := hcltext.Object(nest(members, "template")...)
	inCronJob := hcltext.Object(nest(members, "jobTemplate", "spec", "template")...)
	spec := choose(equals(own.Value("kind"), "CronJob"), inCronJob, inWorkload)
	if spec != inCronJob && spec != inWorkload {
		// A conditional refuses objects of different shapes.
		spec = hcltext.List(hcltext.Item{Text: inCronJob}, hcltext.Item{Text: inWorkload}) + "[" + equals(own.Value("kind"), "CronJob") + " ? 0 : 1]"
	}
	return []hcltext.Item{hcltext.Set("spec", spec)}
}

// nest puts members under a path of keys.
func nest(members []hcltext.Item, keys ...string) []hcltext.Item {
	for _, key := range slices.Backward(keys) {
		members = []hcltext.Item{hcltext.Set(key, hcltext.Object(members...))}
	}
	return members
}

// dataPatch is for the resources that set some keys of a ConfigMap or a Secret.
func dataPatch(kind string) func(*source.Block) *Counterpart {
	return func(block *source.Block) *Counterpart { return typedPatch(block, kind) }
}

func defaultAccount(block *source.Block) *Counterpart { return typedPatch(block, "ServiceAccount") }

func typedPatch(block *source.Block, kind string) *Counterpart {
	t := typed{kinds.Ref{APIVersion: "v1", Kind: kind}, block.Body}
	return &Counterpart{Type: manifestType, read: t.read, ignore: t.ignore, write: func(d *draft, own *source.Body) {
		top := t.top(own.Without(patchArguments...))
		top.isDefaultAccount = kind == "ServiceAccount"
		d.manifest(top, t.ref)
		patchOwnership(d, own)
		d.timeouts(own)
	}}
}
