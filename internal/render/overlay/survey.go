package overlay

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

// A survey reads all that a build would, before it does, and refuses what a
// build must not do. Kustomize has no option that keeps it off the network.
// Faults that kustomize explains well, such as a missing file, are left to it.
type survey struct {
	project
	layers  []*layer
	secrets secrets
	// objects are those of the resources, whose free text no error may quote.
	objects []tree.Object
}

// A layer is one kustomization file.
type layer struct {
	types.Kustomization
	// file has its links resolved, and folder is where its paths start.
	file, folder string
	// builtIns holds the configurations that the field transformers lists.
	builtIns []builtIn
}

// name returns the layer's file as a message shows it.
func (l *layer) name() string { return shortPath(l.file) }

func shortPath(path string) string {
	if path == argumentsRoot+kustomizationFile {
		return "the kustomization"
	}
	here, _ := os.Getwd()
	if short, err := filepath.Rel(here, path); err == nil && len(short) < len(path) {
		return short
	}
	return path
}

func (s *survey) folder(path string) error {
	folder, _, err := s.files.CleanedAbs(path)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(s.layers, func(l *layer) bool { return l.folder == folder.String() }) {
		return nil
	}
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if parent, file, err := s.files.CleanedAbs(folder.Join(name)); err == nil && file != "" {
			if err := s.layer(&layer{file: parent.Join(file), folder: folder.String()}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *survey) layer(l *layer) error {
	s.layers = append(s.layers, l)
	if err := s.check(l); err != nil {
		return fmt.Errorf("%s: %w", l.name(), err)
	}
	for _, path := range slices.Concat(l.Resources, l.Components) {
		if err := s.resource(l.locate(path)); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) check(l *layer) error {
	if err := s.parse(l); err != nil {
		return err
	}
	if len(l.HelmCharts) > 0 {
		return errHelm
	}
	var err error
	if l.builtIns, err = s.builtIns(l, "transformers", l.Transformers); err != nil {
		return err
	}
	generators, generatorsErr := s.builtIns(l, "generators", l.Generators)
	validators, validatorsErr := s.builtIns(l, "validators", l.Validators)
	if err := errors.Join(generatorsErr, validatorsErr); err != nil {
		return err
	}
	all := inputsOf(l.Kustomization)
	for _, b := range slices.Concat(l.builtIns, generators, validators) {
		all = append(all, b.inputs()...)
	}
	if err := s.checkSizes(l, all); err != nil {
		return err
	}
	for _, in := range all {
		if err := s.input(l, in); err != nil {
			return fmt.Errorf("%s %w", in.field, err)
		}
	}
	return nil
}

func (s *survey) parse(l *layer) error {
	data, err := s.files.ReadFile(l.file)
	if err != nil {
		return err
	}
	text, err := stream.ReadText(bytes.NewReader(data))
	if err == nil {
		_, err = stream.ReadStream(text)
	}
	if err != nil {
		return err
	}
	if err := l.Unmarshal(data); err != nil {
		return fmt.Errorf("%w; correct the field's name or its type", err)
	}
	l.FixKustomization()
	if faults := l.EnforceFields(); len(faults) > 0 {
		return errors.New(strings.Join(faults, ", and "))
	}
	return nil
}

// input checks where an input comes from, and notes the secrets in it.
func (s *survey) input(l *layer, in input) error {
	if in.mayBeLiteral && !s.isFile(l, in.path) {
		return s.noFile(in.path)
	}
	if err := s.checkPath(in.path); err != nil {
		return err
	}
	if in.note == nil {
		return nil
	}
	if data, err := s.files.ReadFile(l.locate(in.path)); in.path != "" && err == nil {
		in.text = string(data)
	}
	return in.note(&s.secrets, in.text)
}

func (s *survey) isFile(l *layer, path string) bool {
	return s.files.Exists(l.locate(path)) && !s.files.IsDir(l.locate(path))
}

// noFile does not quote the path, as kustomize and [survey.checkPath] would.
func (s *survey) noFile(path string) error {
	const orLiteral = "If it is a key=value, move it to literals"
	switch {
	case remote.MatchString(path):
		return errors.New("is remote, and the provider fetches nothing. Keep a copy beside the configuration. " + orLiteral)
	case s.inMemory:
		return errors.New("names a file, but manifest_kustomize reads no files. Use kustomize_build. " + orLiteral)
	}
	return errors.New("names no file that exists. Correct the path. " + orLiteral)
}

func (s *survey) checkPath(path string) error {
	if err := refuseRemote(path); err != nil {
		return err
	}
	if s.inMemory && path != "" && path != manifestsFile {
		return fmt.Errorf("names %q, but manifest_kustomize reads no files. Pass the content, as file() gives it, or use kustomize_build", path)
	}
	return nil
}

// resource surveys a folder, or a file of objects.
func (s *survey) resource(path string) error {
	if s.files.IsDir(path) {
		return s.folder(path)
	}
	data, err := s.files.ReadFile(path)
	if err != nil {
		return fmt.Errorf("%s is listed in a kustomization, but cannot be read: %w", shortPath(path), errors.Unwrap(err))
	}
	documents, err := readObjects(string(data))
	if err != nil {
		return fmt.Errorf("%s: %w", shortPath(path), err)
	}
	for _, document := range documents {
		s.secrets.noteObject(document.Object)
		s.objects = append(s.objects, document.Object)
	}
	return nil
}

func (l *layer) locate(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(l.folder, path)
}
