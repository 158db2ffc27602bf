package stream

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/internal/syntax"
)

// ErrUnknown refuses to write a value that is not known yet.
var ErrUnknown = errors.New("a value that is not known yet cannot be written as text")

// EncodeJSON returns v as compact JSON with sorted keys.
func EncodeJSON(v any) (string, error) {
	if tree.HasUnknown(v) {
		return "", ErrUnknown
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return "", fmt.Errorf("writing JSON: %w", err)
	}
	return syntax.EscapeJSON(strings.TrimSuffix(text.String(), "\n")), nil
}

// EncodeYAML returns v as YAML in kubectl's layout, which kubectl reads back as v.
func EncodeYAML(v any) (string, error) {
	if tree.HasUnknown(v) {
		return "", ErrUnknown
	}
	return syntax.Emit(syntax.Node(v, false))
}

// EncodeStream returns objects as YAML, with one document for each.
func EncodeStream(objects []tree.Object) (string, error) {
	documents := make([]string, len(objects))
	for i, object := range objects {
		var err error
		if documents[i], err = EncodeYAML(object); err != nil {
			return "", err
		}
	}
	return strings.Join(documents, separator+"\n"), nil
}
