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

// throughCache returns the archive with a digest, which is empty if the repository states none.
func throughCache(want digest.Digest, fetch func() ([]byte, error)) ([]byte, error) {
	if data, isCached := cached(want); isCached {
		return data, nil
	}
	data, err := fetch()
	if err != nil {
		return nil, err
	}
	if got := digest.FromBytes(data); want != "" && got != want {
		return nil, fmt.Errorf("the archive has the digest %s, but the repository lists %s. "+
			"It was damaged or replaced: ask the repository's owner", got, want)
	}
	_ = store(data)
	return data, nil
}
