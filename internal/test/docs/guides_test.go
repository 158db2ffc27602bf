package docs

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/test/acceptance"
)

// guideStories lies among the other stories, and has a folder for each guide.
const guideStories = "../acceptance/testdata/guides"

// guideBlock matches a block of code in a guide, and the comment that gives it a file name.
var guideBlock = regexp.MustCompile("(?ms)^(?:<!-- tested as (\\S+) -->\n)?```(?:sh|terraform|hcl|yaml)\n(.*?)^```$")

// TestGuides plays the stories in guideStories/NAME, which get the blocks of
// docs/guides/NAME.md as files. There, "shop" stands for the story's namespace,
// and "terraform" runs the CLI under test.
func TestGuides(t *testing.T) {
	t.Parallel()
	for _, stories := range acceptance.FoldersHolding(t, guideStories+"/*/*.txtar") {
		t.Run(filepath.Base(stories), func(t *testing.T) {
			t.Parallel()
			blocks := testedBlocks(t, "guides/"+filepath.Base(stories), stories+"/*.txtar")
			acceptance.ForEachCLIGivenTime(t, func(t *testing.T, cli acceptance.CLI) {
				acceptance.Stage{CLI: cli, Peers: acceptance.HavePeers(), Prepare: func(w *acceptance.Workspace) { followGuide(w, blocks) }}.RunStories(t, stories)
			})
		})
	}
}

// A guide without stories may show only sketches. That of releases has a test of its own.
func TestEveryGuideIsTested(t *testing.T) {
	t.Parallel()
	guides, err := filepath.Glob(filepath.Join(repository, "docs/guides/*.md"))
	check(t, err)
	for _, path := range guides {
		if guide := strings.TrimSuffix(filepath.Base(path), ".md"); guide != "releases" {
			testedBlocks(t, "guides/"+guide, guideStories+"/"+guide+"/*.txtar")
		}
	}
}

// testedBlocks returns the blocks of a page in docs by name. Each must be named in one
// of the files that match tests, or say that it is a sketch.
func testedBlocks(t *testing.T, page, tests string) map[string]string {
	paths, err := filepath.Glob(tests)
	check(t, err)
	var scripts strings.Builder
	for _, path := range paths {
		scripts.WriteString(readText(t, path))
	}
	blocks := map[string]string{}
	for _, match := range guideBlock.FindAllStringSubmatch(readText(t, filepath.Join(repository, "docs", page+".md")), -1) {
		switch name, code := match[1], match[2]; {
		case name != "" && strings.Contains(scripts.String(), name):
			blocks[name] = code
		case !strings.HasPrefix(code, "# A sketch"):
			t.Errorf("this block is neither used by a test nor marked as a sketch:\n%s", code)
		}
	}
	return blocks
}

func followGuide(w *acceptance.Workspace, blocks map[string]string) {
	for name, code := range blocks {
		w.Write(name, strings.ReplaceAll(code, "shop", w.Namespace))
	}
	cli, err := exec.LookPath(string(w.CLI))
	check(w.TB(), err)
	programs := w.TB().TempDir()
	check(w.TB(), os.Symlink(cli, filepath.Join(programs, "terraform")))
	check(w.TB(), os.Symlink(acceptance.ProviderBinary(), filepath.Join(programs, "terraform-provider-kubernetes")))
	w.Setenv("PATH", programs+string(filepath.ListSeparator)+os.Getenv("PATH"))
}
