package acceptance

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var quick = flag.Bool("quick", false, "runs only the stories in "+quickList)

const (
	quickList = "testdata/quick.txt"
	// mostQuickStories keeps "make test" to a few minutes.
	mostQuickStories = 110
)

// clisDiffer finds the comment that marks a story as worth a run on each CLI.
func clisDiffer(t *testing.T, file string) bool {
	t.Helper()
	story, err := os.ReadFile(file)
	check(t, err)
	return bytes.Contains(story, []byte("# The CLIs differ"))
}

func TestQuickListCoversEveryTopic(t *testing.T) {
	t.Parallel()
	stories := quickStories(t)
	if len(stories) > mostQuickStories {
		t.Errorf("%s lists %d stories: keep to %d", quickList, len(stories), mostQuickStories)
	}
	for _, topic := range FoldersHolding(t, "testdata/*/*.txtar") {
		if !slices.ContainsFunc(stories, func(file string) bool { return filepath.Dir(file) == topic }) {
			t.Errorf("%s lists no story of %s: add one", quickList, topic)
		}
	}
	for _, file := range stories {
		if _, err := os.Stat(file); err != nil {
			t.Errorf("%s lists a story that is gone: %v", quickList, err)
		}
	}
}

// quickStories returns the files of the listed stories.
func quickStories(t *testing.T) (files []string) {
	list, err := os.ReadFile(quickList)
	check(t, err)
	for line := range strings.Lines(string(list)) {
		if name := strings.TrimSpace(line); name != "" && !strings.HasPrefix(name, "#") {
			files = append(files, filepath.Join("testdata", name+".txtar"))
		}
	}
	return files
}

// quickPick gives Terraform the listed stories, and OpenTofu those of them in which the two differ.
func quickPick(t *testing.T, cli CLI) func([]string) []string {
	wanted := map[string]bool{}
	for _, file := range quickStories(t) {
		wanted[file] = cli == Terraform || clisDiffer(t, file)
	}
	return func(files []string) []string {
		return slices.DeleteFunc(files, func(file string) bool { return !wanted[file] })
	}
}
