package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/opencontainers/go-digest"
	"helm.sh/helm/v4/pkg/chart/common"
	helm "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
)

// ErrMissing means that nothing is at a local chart's path.
var ErrMissing = errors.New("there is no such folder or archive. " +
	"Begin the path with path.module, or set repository if this is the name of a chart")

// LocalDigest returns the digest that [Loader.Load] would, without unpacking an archive.
func LocalDigest(path string) (digest.Digest, error) {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		data, err := readArchive(path)
		return digest.FromBytes(data), err
	}
	_, sum, err := loadLocal(path)
	return sum, err
}

func loadLocal(path string) (*helm.Chart, digest.Digest, error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, "", ErrMissing
	case err != nil:
		return nil, "", err
	case info.IsDir():
		chart, err := loader.LoadDir(path)
		if err != nil {
			return nil, "", err
		}
		return chart, DigestOf(chart.Raw), nil
	}
	data, err := readArchive(path)
	if err != nil {
		return nil, "", err
	}
	return unpack(data)
}

func readArchive(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return archiveLimit.read(file, 0)
}

// DigestOf covers the names and contents of files, and not their times.
func DigestOf(files []*common.File) digest.Digest {
	sum := digest.Canonical.Digester()
	for _, file := range files {
		fmt.Fprintf(sum.Hash(), "%q %d %s", file.Name, len(file.Data), file.Data)
	}
	return sum.Digest()
}
