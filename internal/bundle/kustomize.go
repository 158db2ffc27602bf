package bundle

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/opencontainers/go-digest"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart"
	"terraform-provider-kubernetes/internal/render/hook"
	"terraform-provider-kubernetes/internal/render/overlay"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/report/spelling"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

// numberPath holds an object's number while kustomize has it, which may rename and reorder the objects.
var numberPath = kinds.Annotations.Child(tree.Key("bundle.terraform.io/number"))

// standIn makes a name unique for kustomize. A hook may have none, or that of another object.
func standIn(number int) string { return fmt.Sprintf("-stand-in-%d-", number) }

// kustomize replaces the objects that were found by what the bundle's kustomization makes of them.
func (r *reader) kustomize() {
	given := r.resource.Kustomization
	if given == nil {
		return
	}
	originals := r.found
	r.found = nil
	isUnknown := func(it *item) bool { return tree.HasUnknown(it.manifest) }
	if r.contents.partial = r.contents.partial || tree.HasUnknown(given) || slices.ContainsFunc(originals, isUnknown); r.contents.partial ||
		r.resource.Chart != nil && r.contents.render == nil {
		return
	}
	results, err := r.engine.kustomized(numbered(originals), given)
	if err != nil {
		r.faults = append(r.faults, &report.Fault{Path: tree.At("kustomization"), Message: err.Error()})
	}
	telltales := telltalesOf(originals)
	for _, result := range results {
		it := item{origin: "kustomization"}
		if result.number >= 0 && result.number < len(originals) {
			it = *originals[result.number]
		}
		// A kustomization may copy a value to any object, so all are masked as one text.
		it.manifest, it.text = result.manifest, "kustomization"
		it.marks.Revealing = slices.Concat(it.marks.Revealing, chart.PlacesOf(it.manifest, telltales))
		r.found = append(r.found, &it)
	}
}

func numbered(items []*item) []any {
	manifests, isTaken := make([]any, len(items)), map[kinds.Identity]bool{}
	// A lasting object has the first right to its name.
	for _, isHook := range []bool{false, true} {
		for i, it := range items {
			if annotated, _ := hook.Of(it.manifest, !it.inChart); isHook != (annotated != nil) {
				continue
			}
			manifest, id := tree.Copy(it.manifest), kinds.RefOf(it.manifest).Identity()
			if numberPath.Set(manifest, strconv.Itoa(i)); isHook && (id.Name == "" || isTaken[id]) {
				kinds.NamePath.Set(manifest, id.Name+standIn(i))
			}
			manifests[i], isTaken[id] = manifest, true
		}
	}
	return manifests
}

// A result is an object of kustomize's, with the number of the one that it was made from, or -1.
type result struct {
	manifest tree.Object
	number   int
}

func (e *Engine) kustomized(manifests []any, kustomization any) ([]result, error) {
	inputs, _ := json.Marshal([]any{manifests, kustomization}) //nolint:errchkjson // Plain values always encode.
	return e.overlays.get(digest.FromBytes(inputs), func() (results []result, err error) {
		text, err := overlay.Apply(manifests, kustomization, overlay.Options{})
		if err != nil {
			return nil, err
		}
		documents, err := stream.ReadAll(text)
		for _, document := range documents {
			results = append(results, unnumbered(kinds.WithoutIdleNulls(document.Object)))
		}
		return results, err
	})
}

func unnumbered(manifest tree.Object) result {
	text, _ := numberPath.Get(manifest).(string)
	number, err := strconv.Atoi(text)
	if err != nil {
		return result{manifest: manifest, number: -1}
	}
	if (tree.Paths{numberPath}).Delete(manifest); tree.Len(kinds.Annotations.Get(manifest)) == 0 {
		tree.Paths{kinds.Annotations}.Delete(manifest)
	}
	if name := kinds.RefOf(manifest).Name; strings.Contains(name, standIn(number)) {
		if kinds.NamePath.Set(manifest, strings.Replace(name, standIn(number), "", 1)); generateName.Get(manifest) != nil {
			tree.Paths{kinds.NamePath}.Delete(manifest)
		}
	}
	return result{manifest: manifest, number: number}
}

// telltalesOf returns the marked values that are long enough to be found again wherever a patch moves them.
func telltalesOf(items []*item) (texts []string) {
	for _, it := range items {
		for _, path := range it.marks.Masked() {
			if text, _ := tree.ScalarText(path.Get(it.manifest)); len(text) >= spelling.Distinctive {
				texts = append(texts, text)
			}
		}
	}
	return texts
}
