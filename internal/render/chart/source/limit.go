package source

import (
	"fmt"
	"io"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
)

// A limit bounds the size of what is read into memory.
type limit struct {
	what  string
	bytes int64
}

// These are several times what the largest public repositories need.
var (
	indexLimit    = limit{"the index", 128 << 20}
	manifestLimit = limit{"the OCI manifest", 4 << 20}
	archiveLimit  = limit{"the archive", 32 << 20}
)

func init() { archive.MaxDecompressedChartSize = 100 << 20 }

// read refuses at once if the size that was announced, if any, is too large.
func (l limit) read(from io.Reader, announced int64) ([]byte, error) {
	if announced <= l.bytes {
		if data, err := io.ReadAll(io.LimitReader(from, l.bytes+1)); int64(len(data)) <= l.bytes {
			return data, err
		}
	}
	return nil, fmt.Errorf("%s is larger than the limit of %d MiB", l.what, l.bytes>>20)
}
