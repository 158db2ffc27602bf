package convert

import (
	"encoding/base64"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report/mask"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// findSecrets also looks for copies, such as a connection string, or the annotation in which a tool keeps a whole Secret.
func findSecrets(resources []*resource) {
	objects := make([]tree.Object, len(resources))
	for i, r := range resources {
		objects[i] = r.Object
	}
	reveals := mask.Revealing(objects)
	for _, r := range resources {
		for _, path := range tree.Find(r.Object, tree.IsScalar) {
			text, _ := path.Get(r.Object).(string)
			if r.rules.Sensitive.Cover(path) || kinds.IsFreeText(r.ref.GroupKind(), path) && reveals(text) {
				r.secrets = append(r.secrets, path)
			}
		}
	}
}

// extractSecrets puts a variable in place of each secret.
func (r *resource) extractSecrets(names nameSet) {
	for _, path := range r.secrets {
		value, _ := tree.ScalarText(path.Get(r.Object))
		if value == "" || value == morph.Placeholder {
			continue
		}
		key := fmt.Sprint(path[len(path)-1])
		place := key
		if !r.rules.Sensitive.Cover(path) {
			place = path.String()
		}
		name, use, description := identifier(r.name, key), "var.%s", fmt.Sprintf("The value of %s in %s", place, r.ref)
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

// decodeText undoes base64, if a Terraform string can hold the result.
func decodeText(encoded string) (string, bool) {
	decoded, err := base64.StdEncoding.DecodeString(encoded)
	return string(decoded), err == nil && utf8.Valid(decoded) && norm.NFC.IsNormal(decoded)
}

// dropComments removes the comments at a value and at its parent, where people note what its base64 says.
func (r *resource) dropComments(path tree.Path) {
	outline := r.Outline
	for i, step := range path {
		if outline = outline.Child(step); i >= len(path)-2 {
			outline.Above, outline.Beside, outline.Below = nil, nil, nil
		}
	}
}
