package convert

import (
	"cmp"
	"slices"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// namingFields are the ends of the paths at which an object names another, with
// that one's kind. Going by the end finds them in custom resources too.
var namingFields = []struct {
	end  tree.Path
	kind string
}{
	{tree.At("namespace"), "Namespace"},
	{tree.At("configMap", "name"), "ConfigMap"},
	{tree.At("configMapRef", "name"), "ConfigMap"},
	{tree.At("configMapKeyRef", "name"), "ConfigMap"},
	{tree.At("secretName"), "Secret"},
	{tree.At("secret", "name"), "Secret"},
	{tree.At("secretRef", "name"), "Secret"},
	{tree.At("secretKeyRef", "name"), "Secret"},
	{tree.MustParsePath("imagePullSecrets[*].name"), "Secret"},
	{tree.MustParsePath("secrets[*].name"), "Secret"},
	{tree.At("serviceAccount"), "ServiceAccount"},
	{tree.At("serviceAccountName"), "ServiceAccount"},
	{tree.At("annotations", kinds.AccountNameAnnotation), "ServiceAccount"},
	{tree.At("claimName"), "PersistentVolumeClaim"},
	{tree.At("service", "name"), "Service"},
	{tree.At("serviceName"), "Service"},
}

// freeForm are the maps whose keys their author chooses, so that a key such as "namespace" says nothing.
var freeForm = []tree.Step{tree.Key("data"), tree.Key("stringData"), tree.Key("labels"), tree.Key("matchLabels"), tree.Key("selector")}

// A mention is a place at which an object names another.
type mention struct {
	path tree.Path
	entry
}

func (r *resource) mentions() []mention {
	var mentions []mention
	for _, path := range tree.Find(r.Object, tree.IsScalar) {
		name, _ := path.Get(r.Object).(string)
		if name == "" || len(path) < 2 || slices.Contains(freeForm, path[len(path)-2]) {
			continue
		}
		parent := path[:len(path)-1].Get(r.Object)
		if kind := kindNamedAt(path, parent); kind != "" {
			namespace := cmp.Or(tree.Text(parent, "namespace"), r.ref.Namespace)
			mentions = append(mentions, mention{path, entry{kind, namespace, name}})
		}
	}
	return mentions
}

func kindNamedAt(path tree.Path, parent any) string {
	// A role's binding and an autoscaler give the kind beside the name.
	if kind := tree.Text(parent, "kind"); kind != "" && endsIn(path, tree.At("name")) {
		return kind
	}
	for _, field := range namingFields {
		if endsIn(path, field.end) {
			return field.kind
		}
	}
	return ""
}

func endsIn(path, pattern tree.Path) bool {
	return len(path) >= len(pattern) && pattern.Covers(path[len(path)-len(pattern):])
}

// referToOthers puts a reference in place of each name that belongs to an object
// of the input, unless that would make a cycle. It refers to the object, which
// keeps its shape when someone rewrites the manifest as text.
func (r *resource) referToOthers(objects directory) {
	for _, mention := range r.mentions() {
		target := objects.find(mention.entry)
		if target != nil && !target.reaches(r, map[*resource]bool{}) {
			r.expressions[mention.path.String()] = target.address() + ".object.metadata.name"
			r.refersTo = append(r.refersTo, target)
		}
	}
}
