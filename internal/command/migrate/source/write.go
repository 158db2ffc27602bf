package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A Change is a file before and after its edits.
type Change struct {
	Path     string
	Old, New string

	target string
	isNew  bool
}

// Changes returns the files that have changed. If modules that share a file have edited it differently,
// it names such files instead, and the work has to be done again.
func (t *Tree) Changes() (changes []Change, disputed []string, err error) {
	results := map[string]string{}
	for _, m := range t.Modules {
		for _, file := range m.Files {
			text := file.edited()
			if other, isShared := results[file.target]; isShared {
				if text != other {
					disputed = append(disputed, file.target)
				}
				continue
			}
			if results[file.target] = text; text == file.text {
				continue
			}
			if _, diags := hclsyntax.ParseConfig([]byte(text), file.Path, hcl.InitialPos); diags.HasErrors() || file.Fixed != "" {
				return nil, nil, fmt.Errorf("%s would come out damaged, which is a bug in this command: %w", file.Path, diags)
			}
			changes = append(changes, Change{Path: file.Path, Old: file.text, New: text, target: file.target, isNew: file.isNew})
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return changes, disputed, nil
}

// Write makes all changes or none. It writes each beside its file first, so that only renaming is left to fail.
func Write(changes []Change) error {
	staged := make([]string, len(changes))
	defer func() {
		for _, path := range staged {
			_ = os.Remove(path) // It is gone if it has been renamed.
		}
	}()
	for i, change := range changes {
		var err error
		if staged[i], err = change.stage(); err != nil {
			return fmt.Errorf("%s cannot be written: %w", change.Path, err)
		}
	}
	for i, change := range changes {
		if err := os.Rename(staged[i], change.target); err != nil {
			for _, made := range changes[:i] {
				err = errors.Join(err, made.undo())
			}
			return fmt.Errorf("%s cannot be written: %w", change.Path, err)
		}
	}
	return nil
}

// stage writes the new text to a hidden file with the old one's mode, and returns its path.
func (c Change) stage() (string, error) {
	mode := fs.FileMode(0o644)
	if !c.isNew {
		info, err := os.Stat(c.target)
		if err != nil {
			return "", err
		}
		// Renaming would get past this.
		if mode = info.Mode().Perm(); mode&0o200 == 0 {
			return "", errors.New("it is read-only")
		}
	}
	file, err := os.CreateTemp(filepath.Dir(c.target), ".migrate-*")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(c.New)
	return file.Name(), errors.Join(err, file.Chmod(mode), file.Close())
}

func (c Change) undo() error {
	if c.isNew {
		return os.Remove(c.target)
	}
	return os.WriteFile(c.target, []byte(c.Old), 0o644)
}
