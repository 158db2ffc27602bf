package acceptance

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// guideBlock matches a block of code in a guide, and the comment that gives it a file name.
var guideBlock = regexp.MustCompile("(?ms)^(?:<!-- tested as (\\S+) -->\n)?```\\w+\n(.*?)^```$")

// TestGuides plays the stories in testdata/guides/NAME, which get the blocks of
// docs/guides/NAME.md as files. There, "shop" stands for the story's namespace,
// "terraform" runs the CLI under test, and $REPOSITORY is this repository.
func TestGuides(t *testing.T) {
	t.Parallel()
	for _, stories := range foldersHolding(t, "testdata/guides/*/*.txtar") {
		t.Run(filepath.Base(stories), func(t *testing.T) {
			t.Parallel()
			blocks := testedBlocks(t, stories)
			ForEachCLIGivenTime(t, func(t *testing.T, cli CLI) {
				Stage{CLI: cli, Peers: havePeers(), Prepare: func(w *Workspace) { followGuide(w, blocks) }}.RunStories(t, stories)
			})
		})
	}
}

// testedBlocks requires that each block of a guide is used by a story, or says that it is a sketch.
func testedBlocks(t *testing.T, stories string) map[string]string {
	paths, err := filepath.Glob(filepath.Join(stories, "*.txtar"))
	check(t, err)
	var scripts strings.Builder
	for _, path := range paths {
		scripts.WriteString(readText(t, path))
	}
	blocks := map[string]string{}
	for _, match := range guideBlock.FindAllStringSubmatch(readText(t, filepath.Join(repository, "docs/guides", filepath.Base(stories)+".md")), -1) {
		switch name, code := match[1], match[2]; {
		case name != "" && strings.Contains(scripts.String(), " "+name):
			blocks[name] = code
		case !strings.HasPrefix(code, "# A sketch"):
			t.Errorf("this block is neither used by a story nor marked as a sketch:\n%s", code)
		}
	}
	return blocks
}

func followGuide(w *Workspace, blocks map[string]string) {
	for name, code := range blocks {
		w.Write(name, strings.ReplaceAll(code, "shop", w.Namespace))
	}
	cli, err := exec.LookPath(string(w.CLI))
	check(w.tb, err)
	programs := w.tb.TempDir()
	check(w.tb, link(cli, filepath.Join(programs, "terraform")))
	check(w.tb, link(providerBinary(), filepath.Join(programs, "terraform-provider-kubernetes")))
	w.Setenv("PATH", programs+string(filepath.ListSeparator)+os.Getenv("PATH"))
	top, err := filepath.Abs(repository)
	check(w.tb, err)
	w.Setenv("REPOSITORY", top)
}
