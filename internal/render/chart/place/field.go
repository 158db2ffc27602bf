// Package place names the parts of a manifest in which a chart generates something, so that the names outlast an
// edit of the chart. It is pure, and works on samples: the manifest with a fixed stand-in for all that is generated,
// which is called blank, and others in which some of that differs.
package place

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"github.com/opencontainers/go-digest"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// Secret is the kind whose keys are guarded most.
var Secret = schema.GroupKind{Kind: "Secret"}

// A Field is a part of a manifest that differs between samples.
type Field struct {
	// At leads to it in this render, and Name by item keys in any.
	At   tree.Path
	Name string
	// IsSecretKey means that it is a key of a Secret.
	IsSecretKey bool

	blank  tree.Object
	others []tree.Object
	// layers says how often the text is in base64, as the server stores it.
	layers int
	// context tells the field from others of its name.
	context string
}

// Fields returns those in which some sample differs from the blank one.
func Fields(blank tree.Object, others ...tree.Object) (fields []*Field) {
	var differing tree.Paths
	for _, other := range others {
		differing = append(differing, Differences(blank, other)...)
	}
	slices.SortStableFunc(differing, func(a, b tree.Path) int { return len(a) - len(b) })
	taken, context := &tree.PathSet{}, tree.Text(blank, "metadata", "annotations", "helm.sh/hook")
	if differing.Contain(kinds.NamePath) {
		context = digestOf(blank)
	}
	for _, path := range differing {
		if !taken.Cover(path) {
			taken.Add(path)
			f := &Field{At: path, IsSecretKey: isSecretKey(blank, path), blank: blank, others: others, context: context}
			f.name()
			f.countLayers()
			fields = append(fields, f)
		}
	}
	return fields
}

// Differences returns the places at which a manifest differs from another. A map or list whose entries are not the
// same ones is one place, unless it holds the manifest's name.
func Differences(manifest, other tree.Object) (places tree.Paths) {
	var compare func(at tree.Path, a, b any)
	compare = func(at tree.Path, a, b any) {
		if tree.Equal(a, b) {
			return
		}
		steps := tree.Steps(a)
		if len(steps) == 0 || !kinds.Naming.Overlap(at) && !slices.Equal(steps, tree.Steps(b)) {
			places = append(places, at)
			return
		}
		for _, step := range steps {
			compare(at.Child(step), tree.Path{step}.Get(a), tree.Path{step}.Get(b))
		}
	}
	compare(nil, manifest, other)
	return places
}

func (f *Field) name() {
	var name strings.Builder
	for i, step := range StoredPath(f.blank, f.At) {
		if _, isIndex := step.(tree.Index); !isIndex {
			text := tree.Path{step}.String()
			if i > 0 && text[0] != '[' {
				text = "." + text
			}
			name.WriteString(text)
			continue
		}
		item, isMap := f.At[:i+1].Get(f.blank).(tree.Object)
		if key := f.itemKey(f.At[:i+1]); key != "" {
			value, _ := tree.ScalarText(item[key])
			name.WriteString("[" + key + "=" + value + "]")
		} else if isMap {
			name.WriteString("[" + digestOf(item) + "]")
		} else {
			name.WriteString("[*]")
		}
		f.context = digestOf(f.context, item)
	}
	f.Name = name.String()
}

// itemKeys are the fields that may name an item of a list. An item with none is known by all that it holds.
var itemKeys = []string{"name", "key", "id", "user", "username", "login", "host", "url", "mountPath", "path", "containerPort", "port", "ip"}

func (f *Field) itemKey(item tree.Path) string {
	for _, key := range itemKeys {
		if path := item.Child(tree.Key(key)); tree.IsScalar(path.Get(f.blank)) && f.isFixed(path) {
			return key
		}
	}
	return ""
}

func (f *Field) isFixed(path tree.Path) bool {
	return !slices.ContainsFunc(f.others, func(other tree.Object) bool { return !tree.Equal(path.Get(f.blank), path.Get(other)) })
}

// In returns the path to the field in the object that an earlier render made, or nil if that holds nothing there.
func (f *Field) In(former tree.Object) (path tree.Path) {
	for i, step := range f.At {
		if _, isIndex := step.(tree.Index); isIndex {
			items, _ := path.Get(former).([]any)
			if step = f.itemAmong(items, f.At[:i+1]); step == nil {
				return nil
			}
		}
		path = append(path, step)
	}
	if Stored(former, path) == "" {
		return nil
	}
	return path
}

// itemAmong prefers the index that the item has now, if several fit.
func (f *Field) itemAmong(items []any, item tree.Path) tree.Step {
	if len(item) == len(f.At) && f.flag() != "" {
		return f.valueOfFlag(items)
	}
	index, _ := item[len(item)-1].(tree.Index)
	var fitting []tree.Step
	for i, other := range items {
		if f.isItem(other, item) {
			fitting = append(fitting, tree.Index(i))
		}
	}
	isChangedText := len(fitting) == 0 && len(item) == len(f.At) && len(items) == tree.Len(item[:len(item)-1].Get(f.blank))
	switch {
	case slices.Contains(fitting, tree.Step(index)) || isChangedText:
		return index
	case len(fitting) == 1 && !slices.ContainsFunc(tree.Steps(item[:len(item)-1].Get(f.blank)), func(sibling tree.Step) bool {
		return sibling != index && tree.Equal(item[:len(item)-1].Child(sibling).Get(f.blank), item.Get(f.blank))
	}):
		return fitting[0]
	}
	return nil
}

func (f *Field) isItem(other any, item tree.Path) bool {
	if len(item) == len(f.At) {
		return f.hasShape(f.decoded(textOf(other)), anyLength)
	}
	parts := tree.Find(item.Get(f.blank), tree.IsScalar)
	if key := f.itemKey(item); key != "" {
		parts = tree.Paths{tree.At(key)}
	}
	return !slices.ContainsFunc(parts, func(part tree.Path) bool {
		return f.isFixed(item.Child(part...)) && textOf(item.Child(part...).Get(f.blank)) != textOf(part.Get(other))
	})
}

func isSecretKey(object tree.Object, path tree.Path) bool {
	return len(path) == 2 && (path[0] == tree.Key("data") || path[0] == tree.Key("stringData")) && kinds.RefOf(object).GroupKind() == Secret
}

// StoredPath returns where the server stores a field, which for a Secret's stringData is in its data.
func StoredPath(object tree.Object, path tree.Path) tree.Path {
	if isSecretKey(object, path) {
		return tree.At("data").Child(path[1])
	}
	return path
}

// Stored returns the text of a field as the server stores it.
func Stored(object tree.Object, path tree.Path) string {
	if !isSecretKey(object, path) {
		return textOf(path.Get(object))
	}
	if plain := tree.At("stringData").Child(path[1]).Get(object); plain != nil {
		return base64.StdEncoding.EncodeToString([]byte(textOf(plain)))
	}
	return strings.ReplaceAll(textOf(StoredPath(object, path).Get(object)), "\n", "")
}

// Carried returns the value that gives a field what another object holds at a path.
func Carried(to tree.Path, from tree.Object, at tree.Path) any {
	switch {
	case !isSecretKey(from, at):
		return at.Get(from)
	case to[0] == tree.Key("data"):
		return Stored(from, at)
	}
	plain, _ := base64.StdEncoding.DecodeString(Stored(from, at))
	return cmp.Or(tree.At("stringData").Child(at[1]).Get(from), any(string(plain)))
}

func textOf(value any) string {
	text, isScalar := tree.ScalarText(value)
	if isScalar || value == nil {
		return text
	}
	indented, _ := json.MarshalIndent(value, "", " ") //nolint:errchkjson // Plain values always encode.
	return string(indented)
}

func digestOf(parts ...any) string {
	text, _ := json.Marshal(parts) //nolint:errchkjson // Plain values always encode.
	return digest.FromBytes(text).Encoded()[:16]
}
