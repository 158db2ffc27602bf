package contents

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/opencontainers/go-digest"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart"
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
func (r *reading) kustomize() {
	given := r.config.Kustomization
	if given == nil {
		return
	}
	originals := r.found
	r.found = nil
	isUnknown := func(it *Item) bool { return tree.HasUnknown(it.Manifest) }
	if r.contents.Partial = r.contents.Partial || tree.HasUnknown(given) || slices.ContainsFunc(originals, isUnknown); r.contents.Partial ||
		r.config.Chart != nil && r.contents.Render == nil {
		return
	}
	results, err := r.reader.kustomized(numbered(originals), given)
	if err != nil {
		r.faults = append(r.faults, &report.Fault{Path: tree.At("kustomization"), Message: err.Error()})
	}
	telltales := telltalesOf(originals)
	for _, result := range results {
		it := Item{Origin: "kustomization"}
		if result.number >= 0 && result.number < len(originals) {
			it = *originals[result.number]
		}
		// A kustomization may copy a value to any object, so all are masked as one text.
		it.Manifest, it.Text = result.manifest, "kustomization"
		it.Marks.Revealing = slices.Concat(it.Marks.Revealing, chart.PlacesOf(it.Manifest, telltales))
		r.found = append(r.found, &it)
	}
}

func numbered(items []*Item) []any {
	manifests, isTaken := make([]any, len(items)), map[kinds.Identity]bool{}
	// A lasting object has the first right to its name.
	for _, isHook := range []bool{false, true} {
		for i, it := range items {
			if annotated, _ := it.annotations(); isHook != (annotated != nil) {
				continue
			}
			manifest, id := tree.Copy(it.Manifest), kinds.RefOf(it.Manifest).Identity()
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

func (r *Reader) kustomized(manifests []any, kustomization any) ([]result, error) {
	inputs, _ := json.Marshal([]any{manifests, kustomization}) //nolint:errchkjson // Plain values always encode.
	return r.overlays.Remember(digest.FromBytes(inputs), func() (results []result, err error) {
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
func telltalesOf(items []*Item) (texts []string) {
	for _, it := range items {
		for _, path := range it.Marks.Masked() {
			if text, _ := tree.ScalarText(path.Get(it.Manifest)); len(text) >= spelling.Distinctive {
				texts = append(texts, text)
			}
		}
	}
	return texts
}
