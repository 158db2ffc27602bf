package overlay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"
)

var errHelm = errors.New("a Helm chart needs the helm program, and the provider runs none. " +
	"Give a kubernetes_bundle the chart in its chart block, and the rest of this as its kustomization")

// A builtIn configures one of kustomize's own generators or transformers, in the
// place where a plugin could stand. It has the fields of all kinds that name an input.
type builtIn struct {
	field, text string

	types.KvPairSources
	Target         *types.Selector             `json:"target"`
	Path           string                      `json:"path"`
	Paths          []types.PatchStrategicMerge `json:"paths"`
	Patch          string                      `json:"patch"`
	Patches        string                      `json:"patches"`
	JSONOp         string                      `json:"jsonOp"`
	Replacements   []types.ReplacementField    `json:"replacements"`
	TargetFilePath string                      `json:"targetFilePath"`
}

func (b builtIn) inputs() []input {
	return slices.Concat(
		mergePatchInputs(b.field+".paths", b.Paths),
		replacementInputs(b.field+".replacements", b.Replacements),
		generatorInputs(b.field, b.KvPairSources, true),
		[]input{
			{field: b.field, path: b.Path, text: cmp.Or(b.Patch, b.Patches, b.JSONOp), note: (*secrets).notePatch},
			{field: b.field, path: b.TargetFilePath},
		},
	)
}

// builtIns reads the entries of a field that lists plugins, and refuses all but kustomize's own.
func (s *survey) builtIns(l *layer, field string, entries []string) ([]builtIn, error) {
	var all []builtIn
	for i, entry := range entries {
		configurations, err := s.configurations(l, entry)
		if err != nil {
			return nil, fmt.Errorf("%s %w", item(field, i), err)
		}
		for _, configuration := range configurations {
			b := builtIn{field: item(field, i)}
			if err := b.read(configuration); err != nil {
				return nil, fmt.Errorf("%s: %w", b.field, err)
			}
			all = append(all, b)
		}
	}
	return all, nil
}

// configurations uses kustomize's reader, so that what is checked is what will be run.
func (s *survey) configurations(l *layer, entry string) ([]*resource.Resource, error) {
	text := []byte(entry)
	if !isInline(entry) {
		if err := s.checkPath(entry); err != nil {
			return nil, err
		}
		var err error
		// A folder could build any configuration, and so cannot be checked beforehand.
		if text, err = s.files.ReadFile(l.locate(entry)); err != nil {
			return nil, fmt.Errorf("must be a file that can be read, and %q is not; if it is a folder, list the files in it", entry)
		}
	}
	if _, err := readObjects(string(text)); err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	configurations, err := provider.NewDefaultDepProvider().GetResourceFactory().SliceFromBytes(text)
	if err != nil {
		return nil, errors.New("is no configuration that kustomize can read; compare it with kustomize's reference")
	}
	return configurations, nil
}

func (b *builtIn) read(configuration *resource.Resource) error {
	switch kind := configuration.GetKind(); {
	case configuration.GetApiVersion() != konfig.BuiltinPluginApiVersion:
		return fmt.Errorf("%s is a plugin, and the provider runs none. Run kustomize yourself, and pass its output as the manifests", kind)
	case kind == "HelmChartInflationGenerator":
		return errHelm
	}
	text, err := configuration.AsYAML()
	if err != nil || yaml.Unmarshal(text, b) != nil {
		return fmt.Errorf("a field of the %s has the wrong type; compare it with kustomize's reference", configuration.GetKind())
	}
	b.text = string(text)
	return nil
}
