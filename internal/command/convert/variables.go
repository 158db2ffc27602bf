package convert

import (
	"encoding/base64"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// extractSecrets puts a variable in place of each value of a Secret.
func (r *resource) extractSecrets(names nameSet) {
	for _, path := range r.secrets() {
		value, _ := tree.ScalarText(path.Get(r.Object))
		if value == "" || value == morph.Placeholder {
			continue
		}
		key := fmt.Sprint(path[len(path)-1])
		name, use, description := identifier(r.name, key), "var.%s", fmt.Sprintf("The value of %s in %s", key, r.ref)
		if alias := r.rules.Alias; alias != nil && path[0] == tree.Key(alias.Encoded) {
			if text, isText := decodeText(value); isText {
				value, use = text, "base64encode(var.%s)"
			} else {
				name, description = name+"_base64", description+", in base64"
			}
		}
		name = names.claim(name)
		r.expressions[path.String()] = fmt.Sprintf(use, name)
		r.values = append(r.values, name+" = "+hcltext.Quote(value))
		r.declarations = append(r.declarations, hcltext.Format(
			"variable "+hcltext.Quote(name)+" {", "description = "+hcltext.Quote(description+"."), "type = string", "sensitive = true", "}"))
		r.dropComments(path)
	}
}

// secrets returns the places of a Secret's values.
func (r *resource) secrets() tree.Paths {
	var places tree.Paths
	for _, field := range r.rules.Sensitive {
		for _, below := range tree.Find(field.Get(r.Object), tree.IsScalar) {
			places = append(places, field.Child(below...))
		}
	}
	return places
}

// decodeText undoes base64, if a Terraform string can hold the result.
func decodeText(encoded string) (string, bool) {
	decoded, err := base64.StdEncoding.DecodeString(encoded)
	return string(decoded), err == nil && utf8.Valid(decoded) && norm.NFC.IsNormal(decoded)
}

// dropComments removes the comments at a value, where people note what its base64 says.
func (r *resource) dropComments(path tree.Path) {
	outline := r.Outline
	for _, step := range path {
		outline = outline.Child(step)
		outline.Above, outline.Beside, outline.Below = nil, nil, nil
	}
}
