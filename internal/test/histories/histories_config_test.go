package histories

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/tree"
)

// A spelling is how a member's manifest is written, which changes nothing of what it means.
type spelling struct{ form, unknown string }

var (
	forms         = []string{"object", "object", "maps", "nulls", "yamlencode", "jsonencode"}
	unknownPlaces = []string{"nothing", "nothing", "label", "labels", "name", "namespace", "manifest"}
)

type memberKind struct {
	name     string
	resource schema.GroupVersionResource
	// body places the given strings. Two variants differ in an immutable field, if the kind hasVariants.
	body func(values tree.Object, variant int) tree.Object
	// arguments go into the resource's block.
	arguments              string
	holdsData, hasVariants bool
}

var memberKinds = []memberKind{
	{
		name: "ConfigMap", resource: schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}, arguments: `sensitive_fields = ["data"]`,
		body: func(values tree.Object, _ int) tree.Object { return tree.Object{"data": values} },
	},
	{
		name: "Secret", resource: schema.GroupVersionResource{Version: "v1", Resource: "secrets"}, holdsData: true, hasVariants: true,
		body: func(values tree.Object, variant int) tree.Object {
			return tree.Object{"type": fmt.Sprint("example.com/v", variant), "stringData": values}
		},
	},
	{
		name: "PersistentVolumeClaim", resource: schema.GroupVersionResource{Version: "v1", Resource: "persistentvolumeclaims"}, holdsData: true,
		body: func(tree.Object, int) tree.Object {
			return tree.Object{"spec": tree.Object{"accessModes": []any{"ReadWriteOnce"}, "resources": tree.Object{"requests": tree.Object{"storage": "1Gi"}}}}
		},
	},
	{
		name: "Deployment", resource: schema.GroupVersionResource{Group: "apps", Version: "v1", Resource: "deployments"},
		hasVariants: true, body: deploymentWith,
	},
}

func deploymentWith(values tree.Object, variant int) tree.Object {
	var env []any
	for _, name := range tree.Keys(values) {
		env = append(env, tree.Object{"name": name, "value": values[name]})
	}
	labels := tree.Object{"app": fmt.Sprint("v", variant)}
	return tree.Object{"spec": tree.Object{
		"replicas": int64(0), "paused": true, "selector": tree.Object{"matchLabels": labels},
		"template": tree.Object{
			"metadata": tree.Object{"labels": labels},
			"spec":     tree.Object{"containers": []any{tree.Object{"name": "web", "image": "web:1", "env": env}}},
		},
	}}
}

func (c *chain) hcl() string {
	hcl := fmt.Sprintf(`
resource "terraform_data" %q { input = { tick = %d, empty = "", zero = 0 } }`, c.name, c.tick)
	for _, r := range c.members {
		hcl += r.hcl()
	}
	return hcl
}

func (r *member) hcl() string {
	c, ownership := r.chain, "create"
	if r.adopts {
		ownership = "adopt"
	}
	r.note("%s %s, %+v, tick %d, version %d, variant %d, secret at %d, object_fields = %s, ownership = %s, create_before_destroy = %t, import: %t",
		r.kind.name, r.name, r.spelling, c.tick, r.version, r.variant, r.secretPlace, r.objectFields, ownership, c.createsFirst, r.imports)
	hcl := fmt.Sprintf(`
resource "kubernetes_manifest" %q {
  manifest      = %s
  object_fields = %s
  ownership     = %q
  %s
  lifecycle { create_before_destroy = %t }
}`, strings.TrimPrefix(r.address, "kubernetes_manifest."), r.manifest(), r.objectFields, ownership, r.kind.arguments, c.createsFirst)
	if r.imports {
		hcl += fmt.Sprintf(`
import {
  to = %s
  id = "apiVersion=%s,kind=%s,namespace=%s,name=%s"
}`, r.address, r.kind.resource.GroupVersion(), r.kind.name, c.namespace, r.name)
	}
	return hcl
}

func (r *member) manifest() string {
	object := r.kind.body(tree.Object{"user": "us", []string{"password", "word"}[r.secretPlace]: "${var.secret}"}, r.variant)
	object["apiVersion"], object["kind"], object["metadata"] = r.kind.resource.GroupVersion().String(), r.kind.name, r.metadata()
	manifest := r.spell(object)
	if strings.HasSuffix(r.form, "encode") {
		manifest = r.form + "(" + manifest + ")"
	}
	return r.unknownAt("manifest", manifest)
}

// An expression is HCL, where any other string is a template.
type expression string

func (r *member) metadata() tree.Object {
	late := func(place, text string) string {
		if r.unknown != place {
			return text
		}
		return "${terraform_data." + r.chain.name + ".output.empty}" + text
	}
	labels := tree.Object{"module": r.chain.model.Namespace, "version": late("label", fmt.Sprint("v", r.version)), "variant": fmt.Sprint(r.variant)}
	// Without this, chains would not be independent: a handover cannot always tell its create from that of a twin.
	labels["chain"] = r.chain.name
	namespace := r.chain.namespace
	if r.index > 0 {
		before := r.chain.members[r.index-1].address + ".object.metadata"
		namespace, labels["follows"] = "${"+before+".namespace}", "${"+before+".uid}"
	}
	metadata := tree.Object{"name": late("name", r.name), "namespace": late("namespace", namespace), "labels": expression(r.unknownAt("labels", r.spell(labels)))}
	if r.form == "nulls" {
		metadata["annotations"] = expression("null")
	}
	return metadata
}

// unknownAt makes an expression unknown, type and all, if that is the member's unknown place.
func (r *member) unknownAt(place, hcl string) string {
	if r.unknown != place {
		return hcl
	}
	return fmt.Sprintf("[%s][terraform_data.%s.output.zero]", hcl, r.chain.name)
}

// spell writes a value as HCL. In the form "maps", each object of strings is a map.
func (r *member) spell(v any) string {
	var parts []string
	switch v := v.(type) {
	case tree.Object:
		isMap := r.form == "maps"
		for _, key := range tree.Keys(v) {
			_, isText := v[key].(string)
			parts, isMap = append(parts, key+" = "+r.spell(v[key])), isMap && isText
		}
		if isMap {
			return "tomap({ " + strings.Join(parts, ", ") + " })"
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	case []any:
		for _, item := range v {
			parts = append(parts, r.spell(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case string:
		return `"` + v + `"`
	}
	return fmt.Sprint(v)
}
