package review

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"terraform-provider-kubernetes/internal/bundle/outline"
	"terraform-provider-kubernetes/internal/tree"
)

// A differ collects a line for each field in which two manifests differ. A plan has no schema, so it
// goes by the values alone.
type differ struct{ lines []string }

func fieldsOf(before, after any) []string {
	var d differ
	d.compare("", before, after)
	return d.lines
}

func (d *differ) say(path, text string) {
	d.lines = append(d.lines, cmp.Or(strings.TrimPrefix(path, "."), "manifest")+": "+text)
}

func (d *differ) compare(path string, before, after any) {
	if tree.Equal(before, after) {
		return
	}
	switch {
	case before == nil && (tree.Len(after) == 0 || outline.IsSummary(after) || fitsALine(after)):
		d.say(path, "+ "+clipped(textOf(after)))
	case after == nil:
		d.say(path, "- "+clipped(textOf(before)))
	case isHidden(before) || isHidden(after):
		d.say(path, hiddenChange(before, after))
	case outline.IsSummary(before) && outline.IsSummary(after):
		d.schemas(path, as[tree.Object](before), as[tree.Object](after))
	case both[tree.Object](before, after):
		d.objects(path, as[tree.Object](before), as[tree.Object](after))
	case both[[]any](before, after):
		d.lists(path, as[[]any](before), as[[]any](after))
	case both[string](before, after) && strings.Contains(strings.TrimSpace(as[string](before)), "\n"):
		d.items(path, linesOf(before), linesOf(after), func(i int) string { return fmt.Sprint(path, ", line ", i+1) })
	default:
		d.say(path, contrast(textOf(before), textOf(after)))
	}
}

// as returns v if it is a T, and otherwise the zero value.
func as[T any](v any) T {
	typed, _ := v.(T)
	return typed
}

// both reports whether after is a T, and before is one too or is absent.
func both[T any](before, after any) bool {
	_, was := before.(T)
	_, is := after.(T)
	return is && (was || before == nil)
}

func keysOfBoth(before, after tree.Object) []string {
	all := tree.Object{}
	maps.Copy(all, before)
	maps.Copy(all, after)
	return tree.Keys(all)
}

func (d *differ) objects(path string, before, after tree.Object) {
	for _, key := range keysOfBoth(before, after) {
		if tree.Equal(before[key], after[key]) {
			continue
		}
		step := tree.At(key).String()
		if !strings.HasPrefix(step, "[") {
			step = "." + step
		}
		d.compare(path+step, before[key], after[key])
	}
}

// schemas tells what a CRD's outline knows. Digests mean nothing to a reader, so the places where only
// they differ share a line.
func (d *differ) schemas(path string, before, after tree.Object) {
	path = strings.TrimSuffix(path, ".openAPIV3Schema")
	var inside []string
	for _, key := range keysOfBoth(before, after) {
		was, is := outline.Facts(tree.Text(before, key)), outline.Facts(tree.Text(after, key))
		switch {
		case before[key] == nil:
			d.say(path, "+ "+key+" ("+cmp.Or(is, "untyped")+")")
		case after[key] == nil:
			d.say(path, "- "+key)
		case was != is:
			d.say(path, key+" ("+was+" → "+is+")")
		case !tree.Equal(before[key], after[key]):
			inside = append(inside, key)
		}
	}
	if len(inside) > 0 {
		d.say(path, "changes in "+strings.Join(inside, ", "))
	}
}
