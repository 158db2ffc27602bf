package convert

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"terraform-provider-kubernetes/payload/stream"
)

// standardStream is the path that means standard input, or standard output.
const standardStream = "-"

var manifestExtensions = []string{".yaml", ".yml", ".json"}

// readPaths reads files, folders and standard input. What is named twice is read once.
func readPaths(paths []string, stdin io.Reader) ([]Source, error) {
	var sources []Source
	seen := map[string]bool{}
	for _, path := range paths {
		files, err := filesAt(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if seen[filepath.Clean(file)] {
				continue
			}
			seen[filepath.Clean(file)] = true
			source, err := readFile(file, stdin)
			if err != nil {
				return nil, err
			}
			sources = append(sources, source)
		}
	}
	return sources, nil
}

// filesAt returns the manifests in and below a folder, or else the path itself.
func filesAt(path string) ([]string, error) {
	if path == standardStream || !isFolder(path) {
		return []string{path}, nil
	}
	var files []string
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		switch hidden := name != "." && strings.HasPrefix(entry.Name(), "."); {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && slices.Contains(manifestExtensions, strings.ToLower(filepath.Ext(name))):
			files = append(files, filepath.Join(path, name))
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		return nil, fmt.Errorf("%s: the folder holds no file that ends in %s", path, strings.Join(manifestExtensions, ", "))
	}
	return files, err
}

// isFolder is false for a path that cannot be examined. Opening it will say why.
func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func readFile(path string, stdin io.Reader) (Source, error) {
	if path == standardStream {
		return readSource("standard input", stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return Source{}, err
	}
	defer file.Close()
	return readSource(path, file)
}

func readSource(name string, reader io.Reader) (Source, error) {
	text, err := stream.ReadText(reader)
	if err != nil {
		return Source{}, fmt.Errorf("%s: %w", name, err)
	}
	return Source{Name: name, Text: text}, nil
}

// An output is a file to be written.
type output struct {
	path    string
	content []byte
	// private is true if only the file's owner may read it.
	private bool
}

// writeFiles takes back the files that it has made if one cannot be written.
// Terraform would take half a configuration for a whole one.
func writeFiles(outputs []output, overwrite bool) error {
	for i, file := range outputs {
		err := file.write(overwrite)
		if err == nil {
			continue
		}
		if !overwrite {
			for _, written := range outputs[:i] {
				err = errors.Join(err, os.Remove(written.path))
			}
		}
		return err
	}
	return nil
}

func (o output) write(overwrite bool) error {
	flags, mode := os.O_WRONLY|os.O_CREATE|os.O_EXCL, fs.FileMode(0o666)
	if overwrite {
		flags = os.O_WRONLY | os.O_CREATE | os.O_TRUNC
	}
	if o.private {
		mode = 0o600
	}
	file, err := os.OpenFile(o.path, flags, mode)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already; add --force to overwrite it", o.path)
	}
	if err != nil {
		return err
	}
	if info, statErr := file.Stat(); statErr == nil && o.private && info.Mode().IsRegular() {
		// A file that exists has kept its mode.
		err = file.Chmod(mode)
	}
	if err == nil {
		_, err = file.Write(o.content)
	}
	if err = errors.Join(err, file.Close()); err != nil && !overwrite {
		return errors.Join(err, os.Remove(o.path))
	}
	return err
}
