package acceptance

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"terraform-provider-kubernetes/internal/test/faultproxy"
)

func TestStories(t *testing.T) {
	t.Parallel()
	ForEachCLI(t, func(t *testing.T, cli CLI) {
		t.Parallel()
		runAllStories(t, Stage{CLI: cli, Peers: havePeers()})
	})
}

// TestLostAnswers takes the faults to every kind and feature: each request
// but a watch takes effect, loses its answer, and has to be sent again.
func TestLostAnswers(t *testing.T) {
	NeedTime(t)
	t.Parallel()
	var lost atomic.Int64
	lose := faultproxy.Afterwards(doing(func() { lost.Add(1) }, faultproxy.Abort))
	isNoWatch := func(r faultproxy.Request) bool { return !faultproxy.IsWatch(r) }
	t.Cleanup(func() {
		if t.Logf("answers lost: %d", lost.Load()); lost.Load() == 0 {
			t.Error("no story went through the proxy")
		}
	})
	// Other providers do not outlast this, so their stories stay out.
	runAllStories(t, Stage{CLI: Terraform, Prepare: func(w *Workspace) {
		if setsTimeouts(w) {
			w.tb.Skip("a timeout that ends just after a loss reports that, and not what the story is about")
		}
		w.Proxy().Inject(faultproxy.Rule{When: faultproxy.All(isNoWatch, faultproxy.EveryOther()), Fault: lose})
	}})
}

func setsTimeouts(w *Workspace) bool {
	entries, err := os.ReadDir(w.Dir)
	check(w.tb, err)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return !entry.IsDir() && strings.Contains(w.Read(entry.Name()), "timeouts {")
	})
}

func runAllStories(t *testing.T, stage Stage) {
	for _, topic := range foldersHolding(t, "testdata/*/*.txtar") {
		t.Run(filepath.Base(topic), func(t *testing.T) {
			t.Parallel()
			stage.RunStories(t, topic)
		})
	}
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
