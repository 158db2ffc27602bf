package convert

import (
	"cmp"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/tree"
)

var (
	replicas    = tree.At("spec", "replicas")
	scaleTarget = tree.At("spec", "scaleTargetRef")

	// hashSuffix is what kustomize appends to a name: ten hexadecimal digits, with 0, 1, 3, a and e replaced.
	hashSuffix = regexp.MustCompile(`-[24-9bcdfghkmt]{10}$`)
	// generatedKinds are those that kustomize has generators for.
	generatedKinds = []schema.GroupKind{{Kind: "ConfigMap"}, {Kind: "Secret"}}
)

// tidy makes the changes that a person would. The objects stay what they were,
// as long as the variables are given the values that they replace.
func tidy(resources []*resource) {
	objects, variables := newDirectory(resources), nameSet{}
	autoscaled := map[*resource]bool{}
	for _, r := range resources {
		autoscaled[r.scaled(objects)] = true
		// Text has no place for expressions, and a CRD's schema holds names that refer to nothing.
		if !r.mustBeText() && r.rules.Defines == nil {
			r.expressions = map[string]string{}
			r.extractSecrets(variables)
			r.referToOthers(objects)
		}
	}
	for _, r := range resources {
		r.tidyArguments(autoscaled[r])
	}
}

// scaled returns the target of a HorizontalPodAutoscaler, or of KEDA's ScaledObject.
func (r *resource) scaled(objects directory) *resource {
	ref := scaleTarget.Get(r.Object)
	// KEDA lets the kind be left out.
	kind := cmp.Or(tree.Text(ref, "kind"), "Deployment")
	return objects[entry{kind, r.ref.Namespace, tree.Text(ref, "name")}]
}

func (r *resource) tidyArguments(isAutoscaled bool) {
	if isAutoscaled && replicas.Get(r.Object) != nil {
		r.arguments.computed = append(r.arguments.computed, replicas)
	}
	// Its name changes with its content, and pods need the old one until they have moved on.
	r.arguments.createBeforeDestroy = r.nameWithoutHash() != r.ref.Name
	r.dropImpliedOrder()
}

func (r *resource) nameWithoutHash() string {
	if !slices.Contains(generatedKinds, r.ref.GroupKind()) {
		return r.ref.Name
	}
	return hashSuffix.ReplaceAllString(r.ref.Name, "")
}

// dropImpliedOrder takes out of depends_on what a reference already puts first.
func (r *resource) dropImpliedOrder() {
	remaining := setOf(leaves(r.follows()))
	r.dependsOn = slices.DeleteFunc(slices.Clone(r.dependsOn), func(needed *resource) bool {
		return !remaining[needed] || slices.Contains(r.refersTo, needed)
	})
}

// shareNamespaces gives a local value to each namespace that is repeated and has no resource.
func shareNamespaces(resources []*resource) {
	type use struct {
		by   *resource
		path tree.Path
	}
	var namespaces []string
	uses := map[string][]use{}
	for _, r := range resources {
		for _, mention := range r.mentions() {
			if mention.kind == "Namespace" && r.expressions != nil && r.expressions[mention.path.String()] == "" {
				namespaces = append(namespaces, mention.name)
				uses[mention.name] = append(uses[mention.name], use{r, mention.path})
			}
		}
	}
	locals := nameSet{}
	for _, namespace := range distinct(namespaces) {
		if len(uses[namespace]) < 2 {
			continue
		}
		name, first := locals.claim(identifier("namespace", namespace)), uses[namespace][0].by
		first.declarations = slices.Insert(first.declarations, 0, hcltext.Format("locals {", name+" = "+hcltext.Quote(namespace), "}"))
		for _, use := range uses[namespace] {
			use.by.expressions[use.path.String()] = "local." + name
		}
	}
}

// An entry names an object as the others do, which is without its API group.
type entry struct{ kind, namespace, name string }

// A directory finds the objects of the input. An entry that fits several finds none.
type directory map[entry]*resource

// find also looks among the objects that have no namespace.
func (d directory) find(e entry) *resource {
	return cmp.Or(d[e], d[entry{kind: e.kind, name: e.name}])
}

func newDirectory(resources []*resource) directory {
	objects := directory{}
	for _, r := range resources {
		key := entry{r.ref.Kind, r.ref.Namespace, r.ref.Name}
		if _, taken := objects[key]; taken {
			r = nil
		}
		objects[key] = r
	}
	return objects
}
