package docs

import (
	"regexp"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/test/acceptance"
)

var (
	hclSnippet   = regexp.MustCompile("(?ms)^```(?:hcl|terraform)\n(.*?)^```$")
	quotedReview = regexp.MustCompile("(?ms)^```diff\n.*?^```$")
)

// The example's names are fixed, so the CLIs take turns on a cluster of its own.
func TestREADME(t *testing.T) {
	t.Parallel()
	snippets := hclSnippet.FindAllStringSubmatch(readText(t, repository+"/README.md"), -1)
	if len(snippets) != 1 {
		t.Fatalf("the README shows %d blocks of HCL, and this test knows one", len(snippets))
	}
	cluster := acceptance.FreshCluster(t)
	acceptance.ForEachCLIGivenTime(t, func(t *testing.T, cli acceptance.CLI) {
		w := acceptance.NewWorkspace(t, cli, cluster)
		w.Config(snippets[0][1])
		w.Write("install.yaml", readText(t, repository+"/examples/bundle/release-1.yaml"))
		appliesWithKubeconfigAtHome(t, w)
	})
}

// Each story shows what the README's table says of another provider.
func TestREADMEComparison(t *testing.T) {
	t.Parallel()
	acceptance.NeedPeers(t)
	acceptance.Stage{CLI: acceptance.Terraform, Peers: true}.RunStories(t, "testdata/comparison")
}

// upgradeIsReviewedAsQuoted goes on from an install of examples/chart.
func upgradeIsReviewedAsQuoted(t *testing.T, w *acceptance.Workspace, _ string) {
	w.Succeed("plan", "-var=release=2", "-out=upgrade")
	w.Write("plan.json", w.Succeed("show", "-json", "upgrade").Stdout)
	review := strings.ReplaceAll(w.Exec(acceptance.ProviderBinary(), "review", "plan.json"), w.Namespace, "shop")
	if quoted := quotedReview.FindString(readText(t, repository+"/README.md")); quoted == "" || quoted != quotedReview.FindString(review) {
		t.Errorf("the README quotes\n%s\nbut the review is\n%s", quoted, review)
	}
}
