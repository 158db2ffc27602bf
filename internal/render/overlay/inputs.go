package overlay

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
)

// An input is something that a kustomization reads: a path, or text in its place.
type input struct {
	// field says where the kustomization names it.
	field      string
	path, text string
	// note is set if the content may hold secrets.
	note func(s *secrets, content string) error
	// mayBeLiteral means that the path may be a secret's key=value, put under the wrong field.
	mayBeLiteral bool
	// generator is the field of the generator whose object takes the content, or empty.
	generator string
}

// inputsOf lists every field from which kustomize loads anything, but for those of plugins.
//
//nolint:staticcheck // Kustomize still reads its deprecated fields.
func inputsOf(k types.Kustomization) []input {
	all := slices.Concat(
		paths("resources", k.Resources), paths("components", k.Components),
		paths("crds", k.Crds), paths("configurations", k.Configurations),
		patchInputs("patches", k.Patches), patchInputs("patchesJson6902", k.PatchesJson6902),
		mergePatchInputs("patchesStrategicMerge", k.PatchesStrategicMerge),
		replacementInputs("replacements", k.Replacements),
		[]input{{field: "openapi.path", path: k.OpenAPI["path"]}},
	)
	for i, generator := range k.ConfigMapGenerator {
		all = append(all, generatorInputs(item("configMapGenerator", i), generator.KvPairSources, false)...)
	}
	for i, generator := range k.SecretGenerator {
		all = append(all, generatorInputs(item("secretGenerator", i), generator.KvPairSources, true)...)
	}
	return all
}

func item(field string, index int) string { return fmt.Sprintf("%s[%d]", field, index) }

func paths(field string, entries []string) []input {
	inputs := make([]input, len(entries))
	for i, path := range entries {
		inputs[i] = input{field: item(field, i), path: path}
	}
	return inputs
}

func patchInputs(field string, patches []types.Patch) []input {
	inputs := make([]input, len(patches))
	for i, patch := range patches {
		inputs[i] = input{field: item(field, i), path: patch.Path, text: patch.Patch, note: (*secrets).notePatch}
	}
	return inputs
}

func mergePatchInputs(field string, entries []types.PatchStrategicMerge) []input {
	patches := make([]types.Patch, len(entries))
	for i, entry := range entries {
		if isInline(string(entry)) {
			patches[i].Patch = string(entry)
		} else {
			patches[i].Path = string(entry)
		}
	}
	return patchInputs(field, patches)
}

// isInline tells YAML from a path, in a field that takes both. What kustomize
// would fetch counts as a path, whatever else it holds.
func isInline(entry string) bool {
	return strings.ContainsAny(entry, "{\n") && !remote.MatchString(entry)
}

func replacementInputs(field string, replacements []types.ReplacementField) []input {
	inputs := make([]input, len(replacements))
	for i, replacement := range replacements {
		inputs[i] = input{field: item(field, i), path: replacement.Path}
	}
	return inputs
}

func generatorInputs(field string, sources types.KvPairSources, areSecret bool) []input {
	var inputs []input
	add := func(in input, note func(*secrets, string) error) {
		if areSecret {
			in.note, in.mayBeLiteral = note, in.path != ""
		}
		in.generator = field
		inputs = append(inputs, in)
	}
	for i, source := range sources.FileSources {
		// A source is a path, or key=path.
		if _, path, _ := strings.Cut(source, "="); path != "" {
			source = path
		}
		add(input{field: item(field+".files", i), path: source}, (*secrets).notePairs)
	}
	for i, path := range sources.EnvSources {
		add(input{field: item(field+".envs", i), path: path}, (*secrets).noteEnvFile)
	}
	for _, literal := range sources.LiteralSources {
		// A ConfigMap's are hidden too, since they are free text.
		inputs = append(inputs, input{field: field, generator: field, text: literal, note: (*secrets).notePairs})
	}
	return inputs
}

var (
	// remote matches all that kustomize would download or clone.
	remote = regexp.MustCompile(`^(?i:git::|https?:|[a-z][a-z0-9+.-]*://|[a-z][a-z0-9-]*@[^/:]*[/:]|github\.com[/:])`)
	// credentials matches the parts of a URL that may hold a password or a token.
	credentials = regexp.MustCompile(`(?s)(//).*@|\?.*`)
)

func refuseRemote(path string) error {
	if !remote.MatchString(path) {
		return nil
	}
	return fmt.Errorf("is remote (%s), and the provider fetches nothing. Keep a copy beside the configuration, or read it with the http data source",
		credentials.ReplaceAllString(path, "$1"))
}
