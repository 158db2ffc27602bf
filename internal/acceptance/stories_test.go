package acceptance

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestStories(t *testing.T) {
	t.Parallel()
	topics := foldersHolding(t, "testdata/*/*.txtar")
	ForEachCLI(t, func(t *testing.T, cli CLI) {
		t.Parallel()
		for _, topic := range topics {
			t.Run(filepath.Base(topic), func(t *testing.T) {
				t.Parallel()
				RunStories(t, cli, topic)
			})
		}
	})
}

func foldersHolding(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no file matches %s: %v", pattern, err)
	}
	for i, path := range paths {
		paths[i] = filepath.Dir(path)
	}
	return slices.Compact(paths)
}
