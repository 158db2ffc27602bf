package docs

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/test/acceptance"
)

var hclSnippet = regexp.MustCompile("(?ms)^```(?:hcl|terraform)\n(.*?)^```$")

// Snippets choose their names freely, so they take turns on a cluster of their own.
func TestREADME(t *testing.T) {
	t.Parallel()
	content, err := os.ReadFile(repository + "/README.md")
	check(t, err)
	readme := string(content)
	snippets := hclSnippet.FindAllStringSubmatchIndex(readme, -1)
	if len(snippets) == 0 {
		t.Fatal("the README shows no HCL")
	}

	cluster := acceptance.FreshCluster(t)
	acceptance.ForEachCLIGivenTime(t, func(t *testing.T, cli acceptance.CLI) {
		for _, at := range snippets {
			line := 1 + strings.Count(readme[:at[0]], "\n")
			t.Run(fmt.Sprint("line-", line), func(t *testing.T) {
				w := acceptance.NewWorkspace(t, cli, cluster)
				w.Config(readme[at[2]:at[3]])
				if strings.Contains(w.Read("main.tf"), "required_providers") {
					appliesWithKubeconfigAtHome(t, w)
					return
				}
				w.Write("install.yaml", readText(t, repository+"/examples/bundle/release-1.yaml"))
				w.Converge()
				w.Destroy()
			})
		}
	})
}
