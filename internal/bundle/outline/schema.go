package outline

import (
	"slices"
	"strconv"
	"strings"

	"terraform-provider-kubernetes/internal/tree"
)

// The keys of a summary. No schema has a keyword in brackets, so these also tell a summary from one.
const (
	fieldPrefix     = "spec."
	restKey         = "(rest)"
	descriptionsKey = "(descriptions)"
)

var (
	specFields   = tree.At("properties", "spec", "properties")
	specRequired = tree.At("properties", "spec", "required")
)

// IsSummary reports whether v is what an outline has in place of a schema.
func IsSummary(v any) bool {
	object, _ := v.(tree.Object)
	return object[restKey] != nil && object[descriptionsKey] != nil
}

// Facts returns a line of a summary without its digest.
func Facts(line string) string {
	facts, _, _ := strings.Cut(line, digestPrefix)
	return strings.TrimSuffix(facts, ", ")
}

// summarise returns a line for each field under spec, one for the rest, and one for all descriptions.
func summarise(schema tree.Object) tree.Object {
	fields, _ := specFields.Get(schema).(tree.Object)
	required, _ := specRequired.Get(schema).([]any)
	summary := make(tree.Object, len(fields)+2)
	d := newDigester()
	for _, name := range tree.Keys(fields) {
		var facts []string
		if kind := tree.Text(fields[name], "type"); kind != "" {
			facts = append(facts, kind)
		}
		if slices.Contains(required, any(name)) {
			facts = append(facts, "required")
		}
		key := fieldPrefix + name
		summary[key] = strings.Join(append(facts, d.describe(key, fields[name])), ", ")
	}
	var rest any = schema
	if len(fields) > 0 {
		rest = with(schema, specFields, tree.Object{})
	}
	summary[restKey] = d.describe(restKey, rest)
	summary[descriptionsKey] = digestText(d.descriptions.sum())
	return summary
}

// describe gives the number of fields at any depth of a schema, and its digest.
func (d *digester) describe(name string, schema any) string {
	d.fields = 0
	d.child(name, schema, aSchema)
	digest := digestText(d.structure.sum())
	switch d.fields {
	case 0:
		return digest
	case 1:
		return "1 field, " + digest
	}
	return strconv.Itoa(d.fields) + " fields, " + digest
}
