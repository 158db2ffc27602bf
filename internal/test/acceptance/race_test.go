package acceptance

import (
	"os"
	"path/filepath"
	"testing"
)

// racingStories have a bundle work on many objects at once, or several resources meet in one run.
var racingStories = map[string][]string{
	"bundles": {"crd-is-checked-and-migrated", "failed-first-apply-is-resumed", "object-moves-between-bundles", "secrets-are-never-printed"},
	"order":   {"delete-hooks-run-only-if-the-software-goes", "waves-and-argos-hooks", "what-is-in-the-way-is-pruned-early"},
	"steps":   {"container-is-counted-whole"},
}

// TestRaces runs stories on a provider that is built with the race detector.
func TestRaces(t *testing.T) {
	NeedTime(t)
	t.Parallel()
	binary := filepath.Join(t.TempDir(), providerName)
	// Without build tags, the packages are those that the unit tests have compiled with -race.
	check(t, buildProvider(binary, BuildTags, "-race"))
	for topic, names := range racingStories {
		t.Run(topic, func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join("testdata", topic)
			named := func([]string) (files []string) {
				for _, name := range names {
					files = append(files, filepath.Join(dir, name+".txtar"))
				}
				return files
			}
			Stage{CLI: Terraform, Pick: named, Prepare: func(w *Workspace) { w.detectRaces(binary) }}.RunStories(t, dir)
		})
	}
}

// detectRaces has reports written to files, since a CLI hides what a provider prints and how it exits.
func (w *Workspace) detectRaces(binary string) {
	tb := w.tb
	dir := tb.TempDir()
	w.Setenv(otherBuild, binary)
	// By default each process sleeps for a second before it exits.
	w.Setenv("GORACE", "atexit_sleep_ms=0 log_path="+filepath.Join(dir, "race"))
	tb.Cleanup(func() {
		reports, err := os.ReadDir(dir)
		check(tb, err)
		for _, report := range reports {
			text, err := os.ReadFile(filepath.Join(dir, report.Name()))
			check(tb, err)
			tb.Errorf("the provider has a data race:\n%s", text)
		}
	})
}
