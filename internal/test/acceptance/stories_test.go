package acceptance

import (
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
		runAllStories(t, Stage{CLI: cli, Peers: HavePeers()})
	})
}

// TestLostAnswers takes the faults to every kind and feature: each request
// but a watch takes effect, loses its answer, and has to be sent again.
func TestLostAnswers(t *testing.T) {
	NeedTime(t)
	t.Parallel()
	// A request that comes more often than this is a poll. A timeout that ended
	// just after a poll's loss would report that, and not what the story is about.
	const lossesPerRequest = 3
	var lost atomic.Int64
	lose := faultproxy.Afterwards(faultproxy.Doing(func() { lost.Add(1) }, faultproxy.Abort))
	canLose := func(r faultproxy.Request) bool {
		// Other providers do not outlast a loss.
		return strings.HasPrefix(r.UserAgent, providerName+"/"+providerVersion) && !faultproxy.IsWatch(r)
	}
	t.Cleanup(func() {
		if t.Logf("answers lost: %d", lost.Load()); lost.Load() == 0 {
			t.Error("no story went through the proxy")
		}
	})
	runAllStories(t, Stage{CLI: Terraform, Peers: HavePeers(), LosesAnswers: true, Prepare: func(w *Workspace) {
		w.Proxy().Inject(faultproxy.Rule{When: faultproxy.All(canLose, faultproxy.FirstFew(2*lossesPerRequest), faultproxy.EveryOther()), Fault: lose})
	}})
}

// samplePick takes every third story, beginning with the first so that it leaves no topic out. For OpenTofu it adds those in which the CLIs differ.
func samplePick(t *testing.T, cli CLI) func([]string) []string {
	return func(files []string) (picked []string) {
		for i, file := range files {
			if i%3 == 0 || cli != Terraform && clisDiffer(t, file) {
				picked = append(picked, file)
			}
		}
		return picked
	}
}

func runAllStories(t *testing.T, stage Stage) {
	if slices.Contains(strings.Split(*sample, ","), t.Name()) {
		stage.Pick = samplePick(t, stage.CLI)
	}
	if *quick {
		stage.Pick = quickPick(t, stage.CLI)
	}
	for _, topic := range FoldersHolding(t, "testdata/*/*.txtar") {
		t.Run(filepath.Base(topic), func(t *testing.T) {
			t.Parallel()
			stage.RunStories(t, topic)
		})
	}
}
