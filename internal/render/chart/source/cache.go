package source

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/opencontainers/go-digest"
)

// The cache holds archives by digest. Runs may share it, since a file appears whole and is verified when it is
// read. It only saves a download, so a cache that cannot be used is no error.

func cachePath(sum digest.Digest) (string, error) {
	root, err := os.UserCacheDir()
	if err = errors.Join(err, sum.Validate()); err != nil {
		return "", err
	}
	return filepath.Join(root, "terraform-provider-kubernetes", "charts", sum.Encoded()+".tgz"), nil
}

func cached(sum digest.Digest) ([]byte, bool) {
	path, err := cachePath(sum)
	if err != nil {
		return nil, false
	}
	data, err := readArchive(path)
	return data, err == nil && digest.FromBytes(data) == sum
}

func store(data []byte) error {
	path, err := cachePath(digest.FromBytes(data))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "partial-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// An expectation is the digest that an archive must have, if any, and a format that says who expects it.
type expectation struct {
	sum    digest.Digest
	format string
}

func pinOf(s Source) expectation {
	return expectation{digest.Digest(s.Digest), "the configuration pins %s. If you trust it, pin its own"}
}

func (e expectation) verify(data []byte) error {
	if got := digest.FromBytes(data); e.sum != "" && got != e.sum {
		return fmt.Errorf("the archive has the digest %s, but %s", got, fmt.Sprintf(e.format, e.sum))
	}
	return nil
}

func throughCache(want expectation, fetch func() ([]byte, error)) ([]byte, error) {
	if data, isCached := cached(want.sum); isCached {
		return data, nil
	}
	data, err := fetch()
	if err == nil {
		err = want.verify(data)
	}
	if err != nil {
		return nil, err
	}
	_ = store(data)
	return data, nil
}
