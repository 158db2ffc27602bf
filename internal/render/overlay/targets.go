package overlay

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"terraform-provider-kubernetes/internal/tree"
)

// A target is the selector of one patch.
type target struct {
	layer    *layer
	field    string
	selector *types.Selector
}

// checkTargets refuses patches whose targets select nothing, which kustomize
// passes over in silence.
//
// What a target selects depends on all that ran before it, so only kustomize can
// tell. The project is built again with a probe in front of each patch: another
// patch with the same target, which leaves a mark. Since a marked object may be
// deleted later, a missing mark is confirmed by a probe that fails the build.
func checkTargets(p project, l *layer) error {
	targets := l.targets()
	if len(targets) == 0 {
		return nil
	}
	marks := probes{}
	for i, t := range targets {
		marks[t.selector] = fmt.Sprintf(`[{"op": "add", "path": "/%s", "value": true}]`, mark(i))
	}
	marked, _ := marks.build(p, l) // Without marks, each target is probed on its own.
	var faults []error
	for i, t := range targets {
		if slices.ContainsFunc(marked, func(object tree.Object) bool { return object[mark(i)] != nil }) {
			continue
		}
		if _, err := (probes{t.selector: failingPatch}).build(p, l); err == nil {
			faults = append(faults, t.unmatched())
		}
	}
	return errors.Join(faults...)
}

const failingPatch = `[{"op": "test", "path": "/kind", "value": 0}]`

func mark(target int) string { return "selectedByTarget" + strconv.Itoa(target) }

func (l *layer) targets() []target {
	var all []target
	for i, patch := range l.Patches {
		all = append(all, target{l, item("patches", i), patch.Target})
	}
	for i, patch := range l.PatchesJson6902 { //nolint:staticcheck // Kustomize still reads it.
		all = append(all, target{l, item("patchesJson6902", i), patch.Target})
	}
	for _, b := range l.builtIns {
		all = append(all, target{l, b.field, b.Target})
	}
	// A patch without a target names its object, and kustomize fails if that is missing.
	return slices.DeleteFunc(all, func(t target) bool { return t.selector == nil })
}

func (t target) unmatched() error {
	selector, _ := json.Marshal(t.selector) //nolint:errchkjson // It holds only strings.
	return fmt.Errorf("%s: %s matches no object with its target %s; correct the target, remove the patch, "+
		`or pass { unmatched_patches = "ignore" }`, t.layer.name(), t.field, selector)
}

// probes holds JSON patches, by the target of the patch that each runs in front of.
type probes map[*types.Selector]string

func (ps probes) build(p project, l *layer) ([]tree.Object, error) {
	k := l.Kustomization
	k.Patches, k.Transformers = ps.amongPatches(k.Patches), ps.amongBuiltIns(l.builtIns)
	k.PatchesJson6902 = ps.amongPatches(k.PatchesJson6902) //nolint:staticcheck // Kustomize still reads it.
	p.files = replacedFile{FileSystem: p.files, path: l.file, content: k}
	return p.build()
}

func (ps probes) amongPatches(patches []types.Patch) []types.Patch {
	var all []types.Patch
	for _, patch := range patches {
		if probe := ps[patch.Target]; probe != "" {
			all = append(all, types.Patch{Target: patch.Target, Patch: probe})
		}
		all = append(all, patch)
	}
	return all
}

func (ps probes) amongBuiltIns(builtIns []builtIn) []string {
	var all []string
	for i, b := range builtIns {
		if probe := ps[b.Target]; probe != "" {
			configuration, _ := json.Marshal(tree.Object{ //nolint:errchkjson // It holds only strings.
				"apiVersion": "builtin", "kind": "PatchTransformer", "metadata": tree.Object{"name": mark(i)},
				"target": b.Target, "patch": probe,
			})
			all = append(all, string(configuration))
		}
		all = append(all, b.text)
	}
	return all
}

// replacedFile is a file system in which one kustomization reads differently.
type replacedFile struct {
	filesys.FileSystem
	path    string
	content types.Kustomization
}

func (f replacedFile) ReadFile(path string) ([]byte, error) {
	// Without its load restrictor, kustomize does not resolve links itself.
	if folder, file, err := f.CleanedAbs(path); err == nil && folder.Join(file) == f.path {
		return json.Marshal(f.content)
	}
	return f.FileSystem.ReadFile(path)
}
