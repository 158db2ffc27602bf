package convert

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"terraform-provider-kubernetes/payload/stream"
)

// fileNames returns a name for the .tf of each part. It is that of the source,
// behind as many of its folders as tell it from the others: Terraform reads no subfolders.
func fileNames(parts []Part) []string {
	wanted := map[string]int{}
	for _, part := range parts {
		for _, stem := range distinct(stemsOf(part.Source)) {
			wanted[stem]++
		}
	}
	names, taken := make([]string, len(parts)), nameSet{}
	for i, part := range parts {
		stems := stemsOf(part.Source)
		names[i] = taken.claim(stems[max(slices.IndexFunc(stems, func(stem string) bool { return wanted[stem] == 1 }), 0)]) + ".tf"
	}
	return names
}

// stemsOf returns the names that would suit a source's file, the shortest first.
func stemsOf(source string) []string {
	steps := strings.Split(filepath.ToSlash(strings.TrimSuffix(source, filepath.Ext(source))), "/")
	var stems []string
	for from := range slices.Backward(steps) {
		// Some file systems ignore case, and Terraform skips a file that begins with a dot.
		stem := strings.TrimLeft(strings.ToLower(strings.ReplaceAll(strings.Join(steps[from:], "_"), " ", "_")), "._")
		if stem == "" || stem == "override" || strings.HasSuffix(stem, "_override") {
			// Terraform would merge an override file into blocks that do not exist.
			stem = strings.TrimPrefix(stem+"_objects", "_")
		}
		stems = append(stems, stem)
	}
	return stems
}

// mostCRDLines is the length of YAML up to which a CRD does not bury the other resources of its file.
const mostCRDLines = 200

// keepLargeCRDIn moves the manifest into a file of its own, if it is a large CRD.
func (r *resource) keepLargeCRDIn(files map[string]string) {
	if r.rules.Defines == nil || r.holdsSecrets() {
		return
	}
	if text, err := stream.EncodeYAML(r.Object); err == nil && strings.Count(text, "\n") > mostCRDLines {
		r.file = r.name + ".yaml"
		files[r.file] = text
	}
}

func splitInto(folder string, result Result) []output {
	var outputs []output
	for i, name := range fileNames(result.Parts) {
		part, path := result.Parts[i], filepath.Join(folder, name)
		outputs = append(outputs, output{path: path, content: part.HCL, private: part.HoldsSecrets})
	}
	for _, name := range slices.Sorted(maps.Keys(result.Files)) {
		outputs = append(outputs, output{path: filepath.Join(folder, name), content: []byte(result.Files[name])})
	}
	return outputs
}
