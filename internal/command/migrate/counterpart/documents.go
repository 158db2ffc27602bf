package counterpart

import (
	"path"
	"strings"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/command/migrate/source"
)

// documentsOf is for kubectl's data sources that split a text. Each becomes a local value: the list of its documents.
// objects returns the expression that decodes them.
func documentsOf(objects func(d *draft, own *source.Body) string) func(*source.Block) *Counterpart {
	write := func(d *draft, own *source.Body) {
		for _, entry := range d.block.Body.All("for_each", "depends_on", "lifecycle") {
			d.fail(entry.Range, "it would become a local value, which has no %s", entry.Name)
		}
		documents := "[\nfor object in " + objects(d, own) + " :\n" + d.function("manifest_encode", "object") + "\n]"
		if count := d.block.Body.Value("count"); count != nil {
			documents = "[for _ in " + hcltext.Call("range", count.Text()) + " : " + documents + "]"
		}
		for _, entry := range own.Entries {
			if entry.Value != nil && entry.Value.Mentions("count") {
				d.fail(entry.Range, "it would become a local value, which has no count.index")
			}
		}
		d.add(hcltext.Set(d.Name, documents))
	}
	return func(*source.Block) *Counterpart {
		return &Counterpart{Type: localType, write: write, allows: outsideKeys, read: func(steps []source.Step) (reading, bool) {
			return reading{used: 1}, steps[0].Name == "documents"
		}}
	}
}

// outsideKeys allows only the uses in which the exact text of a document cannot matter. Anywhere else it may
// end up as a key of for_each, and so in an address.
func outsideKeys(reference source.Reference) error {
	if argument := reference.Path[0].Name; argument == "count" || argument == "yaml_body" {
		return nil
	}
	return source.Problemf(reference.Range, "its documents may be keys of for_each, and this provider would spell them differently")
}

func fileDocuments(d *draft, own *source.Body) string {
	return d.function("manifest_decode_multi", orDefault(own.Value("content"), `""`))
}

func pathDocuments(d *draft, own *source.Body) string {
	pattern := own.Value("pattern")
	isPlain := func(text string) bool { return !strings.ContainsAny(text, "*?[{") }
	if !surely(pattern, textWhere(func(text string) bool { return isPlain(path.Dir(text)) })) {
		d.fail(d.block.Range, "the folder of its pattern is not known")
		return ""
	}
	read := func(file string) string {
		return d.function("manifest_decode_multi", choose(orDefault(own.Value("disable_template"), "false"),
			hcltext.Call("file", file), hcltext.Call("templatefile", file, templateVariables(own))))
	}
	if allValues(pattern, textWhere(isPlain)) {
		return read(pattern.Text())
	}
	folder := hcltext.Call("dirname", pattern.Text())
	names := hcltext.Call("fileset", folder, hcltext.Call("basename", pattern.Text()))
	return "flatten([\nfor name in " + names + " :\n" + read(`"${`+folder+`}/${name}"`) + "\n])"
}

// templateVariables are all strings, as the data source made them.
func templateVariables(own *source.Body) string {
	var maps []string
	areText := true
	for _, entry := range own.All("vars", "sensitive_vars") {
		text := entry.Value.Text()
		if entry.Name == "sensitive_vars" {
			text = hcltext.Call("sensitive", text)
		}
		maps, areText = append(maps, text), areText && surely(entry.Value, isText)
	}
	all := hcltext.Call("merge", maps...)
	switch len(maps) {
	case 0:
		return "{}"
	case 1:
		all = maps[0]
	}
	if areText {
		return all
	}
	return "{ for key, value in " + all + " : key => tostring(value) }"
}
