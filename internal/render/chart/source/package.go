package source

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/opencontainers/go-digest"
	"helm.sh/helm/v4/pkg/chart/common"
	helm "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"terraform-provider-kubernetes/payload/stream"
)

// A Package is a chart that has been found, and not yet read.
type Package struct {
	Source Source
	// Archive is nil for a local chart.
	Archive []byte
	// Version is the one under which the repository lists it, if that was asked.
	Version string
}

// A Fingerprint tells whether a chart has changed. Its JSON is stored.
type Fingerprint struct {
	// Content covers the bytes of an archive, or of a folder's files.
	Content digest.Digest `json:"content,omitempty"`
	// Unpacked covers what is in them, and so stays when a local chart or a dependency is packed again.
	Unpacked digest.Digest `json:"unpacked,omitempty"`
}

var errMissing = errors.New("there is no such folder or archive. " +
	"Begin the path with path.module, or set repository if this is the name of a chart")

// Load reads a chart, and refuses one that cannot be installed.
func (p Package) Load() (*helm.Chart, Fingerprint, error) {
	chart, content, err := p.read("")
	if err == nil {
		err = checkInstallable(chart, p.Source)
	}
	if err != nil {
		return nil, Fingerprint{}, fmt.Errorf("cannot load %s: %w", p.Source, err)
	}
	if !p.Source.IsLocal() {
		return chart, Fingerprint{Content: content}, nil
	}
	return chart, Fingerprint{Content: content, Unpacked: unpackedDigest(chart)}, nil
}

// Differs reports whether a local chart is another than the one that had a fingerprint.
func (s Source) Differs(from Fingerprint) (bool, error) {
	chart, content, err := Package{Source: s}.read(from.Content)
	if err != nil {
		return false, fmt.Errorf("cannot load %s: %w", s, err)
	}
	return content != from.Content && unpackedDigest(chart) != from.Unpacked, nil
}

// read does not unpack an archive whose digest is the known one.
func (p Package) read(known digest.Digest) (*helm.Chart, digest.Digest, error) {
	if p.Source.IsLocal() {
		info, err := os.Stat(p.Source.Name)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, "", errMissing
		}
		if err == nil && info.IsDir() {
			return readFolder(p.Source)
		}
		if p.Archive, err = readArchive(p.Source.Name); err != nil {
			return nil, "", err
		}
		if err := pinOf(p.Source).verify(p.Archive); err != nil {
			return nil, "", err
		}
	}
	content := digest.FromBytes(p.Archive)
	if content == known {
		return nil, content, nil
	}
	chart, err := loader.LoadArchive(bytes.NewReader(p.Archive))
	if err != nil {
		return nil, "", fmt.Errorf("it is not an archive that Helm accepts: %w", err)
	}
	return chart, content, nil
}

func readFolder(s Source) (*helm.Chart, digest.Digest, error) {
	if s.Digest != "" {
		return nil, "", errors.New("it is a folder, which has no digest. Remove digest, or name an archive")
	}
	defaults, _ := os.ReadFile(filepath.Join(s.Name, "values.yaml")) // Helm says what is wrong with it.
	if err := stream.CheckLimits(string(defaults)); err != nil {
		return nil, "", fmt.Errorf("in values.yaml, %w", err)
	}
	chart, err := loader.LoadDir(s.Name)
	if err != nil {
		return nil, "", err
	}
	return chart, digestOf(chart.Raw), nil
}

func readArchive(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return archiveLimit.read(file, 0)
}

// unpackedDigest leaves out the lock files, which hold the time at which they were written.
func unpackedDigest(chart *helm.Chart) digest.Digest {
	files := slices.DeleteFunc(slices.Clone(chart.Raw), func(file *common.File) bool {
		return strings.HasPrefix(file.Name, "charts/") || file.Name == "Chart.lock" || file.Name == "requirements.lock"
	})
	for _, dependency := range chart.Dependencies() {
		files = append(files, &common.File{Name: path.Join("charts", unpackedDigest(dependency).String())})
	}
	slices.SortFunc(files, func(a, b *common.File) int { return strings.Compare(a.Name, b.Name) })
	return digestOf(files)
}

// digestOf covers the names and contents of files, and not their times.
func digestOf(files []*common.File) digest.Digest {
	sum := digest.Canonical.Digester()
	for _, file := range files {
		fmt.Fprintf(sum.Hash(), "%q %d %s", file.Name, len(file.Data), file.Data)
	}
	return sum.Digest()
}

func checkInstallable(chart *helm.Chart, s Source) error {
	if chart.Metadata.Type == "library" {
		return errors.New("it is a library chart, which has no objects. Name a chart that depends on it")
	}
	// No repository has vouched for the version of these.
	if (s.IsLocal() || s.Digest != "") && !s.Admits(chart.Metadata.Version) {
		return fmt.Errorf("it has version %s, and not %s. Correct version, or leave it out", chart.Metadata.Version, s.Version)
	}
	var missing []string
	for _, wanted := range chart.Metadata.Dependencies {
		if !slices.ContainsFunc(chart.Dependencies(), func(held *helm.Chart) bool { return held.Name() == wanted.Name }) {
			missing = append(missing, wanted.Name)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("it depends on %s, which its charts/ folder lacks. Run: helm dependency build %s",
			strings.Join(missing, ", "), s.Name)
	}
	return nil
}
