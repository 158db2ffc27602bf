package overlay

import (
	"fmt"
	"os"

	"terraform-provider-kubernetes/payload/stream"
)

// mostGenerated is the API server's limit on a request. Kustomize would take minutes over much more.
const mostGenerated = 3 << 20

// checkSizes refuses what is too large before any of it is read.
func (s *survey) checkSizes(l *layer, inputs []input) error {
	generated := map[string]int64{}
	for _, in := range inputs {
		size := int64(len(in.text)) + s.sizeOf(l, in.path)
		generated[in.generator] += size
		switch {
		case in.generator != "" && generated[in.generator] > mostGenerated:
			return fmt.Errorf("%s makes its object larger than %d MiB, which no API server takes. "+
				"Keep the bulk in an image or a volume", in.field, mostGenerated>>20)
		case size > stream.MaxStreamSize:
			return fmt.Errorf("%s: %w", in.field, stream.ErrTooLarge)
		}
	}
	return nil
}

// sizeOf is zero for all but a file on disk. Other checks say what is wrong with a path.
func (s *survey) sizeOf(l *layer, path string) int64 {
	if path == "" || s.inMemory {
		return 0
	}
	info, err := os.Stat(l.locate(path))
	if err != nil {
		return 0
	}
	return info.Size()
}
