package morph

import (
	"encoding/base64"
	"unicode/utf8"

	"terraform-provider-kubernetes/internal/tree"
)

// foldAlias does what the server would: plain entries go, encoded, over the stored ones.
func (k Kind) foldAlias(manifest tree.Object) {
	alias := k.Rules.Alias
	if alias == nil || manifest[alias.Plain] == nil {
		return
	}
	entries, isObject := manifest[alias.Plain].(tree.Object)
	delete(manifest, alias.Plain)
	if !isObject || tree.IsUnknown(manifest[alias.Encoded]) {
		manifest[alias.Encoded] = tree.Unknown{}
		return
	}
	for key, value := range entries {
		if text, isText := value.(string); isText && text != Placeholder {
			value = base64.StdEncoding.EncodeToString([]byte(text))
		}
		tree.At(alias.Encoded, key).Set(manifest, value)
	}
}

// Stored turns paths into a manifest into paths into its fitted form.
func (k Kind) Stored(paths tree.Paths) tree.Paths {
	stored := make(tree.Paths, len(paths))
	for i, path := range paths {
		stored[i] = path
		if alias := k.Rules.Alias; alias != nil && tree.At(alias.Plain).Covers(path) {
			stored[i] = tree.At(alias.Encoded).Child(path[1:]...)
		}
	}
	return stored
}

// AsWritten turns an edit of a fitted manifest into edits of the manifest that it came from.
func (k Kind) AsWritten(edit tree.Edit, manifest tree.Object) []tree.Edit {
	alias := k.Rules.Alias
	if alias == nil || !tree.At(alias.Encoded).Covers(edit.Path) {
		return []tree.Edit{edit}
	}
	var edits []tree.Edit
	plain := tree.At(alias.Plain).Child(edit.Path[1:]...)
	if plain.Get(manifest) != nil || plain.IsNull(manifest) {
		edits = append(edits, tree.Edit{Path: plain, Value: decoded(edit.Value)})
	}
	if edit.Path.Get(manifest) != nil || edit.Path.IsNull(manifest) {
		edits = append(edits, edit)
	}
	return edits
}

func decoded(v any) any {
	text, isText := v.(string)
	if !isText {
		return v
	}
	plain, err := base64.StdEncoding.DecodeString(text)
	if err != nil || !utf8.Valid(plain) {
		return Placeholder
	}
	return string(plain)
}
