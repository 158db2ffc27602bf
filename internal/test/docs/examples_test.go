package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/test/acceptance"
)

// example is what one example needs beyond apply, an empty plan and destroy.
type example struct {
	needs []acceptance.Feature
	peers bool
	// before runs ahead of the apply, and after sees what that printed.
	before func(w *acceptance.Workspace)
	after  func(t *testing.T, w *acceptance.Workspace, printed string)
}

var examples = map[string]example{
	"autoscaled-deployment": {after: scalingIsNoDrift},
	"bundle":                {after: bundleIsUpgraded},
	"chart":                 {after: upgradeIsReviewedAsQuoted},
	"crd-upgrade":           {after: definitionLivesOn},
	"hcl":                   {needs: []acceptance.Feature{acceptance.TestCommand}, before: func(w *acceptance.Workspace) { w.Succeed("test") }},
	"token-secret":          {after: tokenLogsIn},
	"vault-login":           {peers: true, before: (*acceptance.Workspace).StartVault, after: workloadLogsInToVault},
}

// The CLIs take turns, since an example's cluster-scoped objects have fixed names.
func TestExamples(t *testing.T) {
	t.Parallel()
	for _, dir := range acceptance.FoldersHolding(t, repository+"/examples/*/main.tf") {
		name := filepath.Base(dir)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			acceptance.ForEachCLIGivenTime(t, func(t *testing.T, cli acceptance.CLI) { examples[name].test(t, cli, name) })
		})
	}
}

func (e example) test(t *testing.T, cli acceptance.CLI, name string) {
	cli.Need(t, e.needs...)
	if e.peers {
		acceptance.NeedPeers(t)
	}
	w := acceptance.WorkspaceIn(t, cli, acceptance.SharedCluster(t), filepath.Join(copyExamples(t), name))
	w.Var("namespace", w.Namespace)
	w.Var("host", w.Cluster.URL)
	w.Succeed("init")
	if e.before != nil {
		e.before(w)
	}
	printed := w.Converge().Printed()
	if e.after != nil {
		e.after(t, w, printed)
	}
	w.Destroy()
}

// copyExamples leaves out what a run by hand may have left in their folders.
func copyExamples(t *testing.T) string {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(repository+"/examples")))
	for _, pattern := range []string{".terraform*", "terraform.tfstate*"} {
		leftovers, err := filepath.Glob(filepath.Join(dir, "*", pattern))
		check(t, err)
		for _, path := range leftovers {
			check(t, os.RemoveAll(path))
		}
	}
	return dir
}

func scalingIsNoDrift(_ *testing.T, w *acceptance.Workspace, _ string) {
	w.Kubectl("patch", "deployment/api", "--subresource=scale", "--field-manager=autoscaler", "--type=merge", `--patch={"spec":{"replicas":7}}`)
	w.NoChanges()
}

// definitionLivesOn has another team's object live through all releases. The CRD guide quotes the error.
func definitionLivesOn(t *testing.T, w *acceptance.Workspace, _ string) {
	w.Write("theirs.yaml", "{apiVersion: example.com/v1alpha1, kind: Snapshot, metadata: {name: orders}, spec: {schedule: hourly, compression: zstd}}")
	uid := w.Kubectl("create", "--filename=theirs.yaml", "--output=jsonpath={.metadata.uid}")
	w.Var("release", "2")
	w.Converge()
	w.Var("release", "3")
	wantQuoted(t, "docs/guides/crds.md", strings.ReplaceAll(w.Fail("plan").Printed(), w.Namespace, "shop"))
	w.Kubectl("patch", "snapshots.v1.example.com/orders", "--type=merge", `--patch={"spec":{"compression":null}}`)
	w.Converge()
	if got := w.Live("snapshots.v1.example.com/orders", ".metadata.uid"); got != uid {
		t.Errorf("the object's uid went from %s to %s", uid, got)
	}
	w.Kubectl("delete", "snapshots.v1.example.com/orders")
}

var quotedOutput = regexp.MustCompile("(?ms)^```text\n(.*?)^```$")

// wantQuoted requires that the CLI has printed each paragraph of a page's blocks of text.
func wantQuoted(t *testing.T, page, printed string) {
	blocks := quotedOutput.FindAllStringSubmatch(readText(t, filepath.Join(repository, page)), -1)
	if len(blocks) == 0 {
		t.Errorf("%s quotes no output", page)
	}
	for _, block := range blocks {
		for paragraph := range strings.SplitSeq(block[1], "\n\n") {
			if folded := strings.Join(strings.Fields(paragraph), " "); !strings.Contains(printed, folded) {
				t.Errorf("%s quotes %q, but the CLI printed: %s", page, folded, printed)
			}
		}
	}
}

func bundleIsUpgraded(t *testing.T, w *acceptance.Workspace, printed string) {
	w.Var("release", "2")
	printed += w.Converge().Printed()
	encoded := w.Live("secret/greeter", ".data.password", "--namespace=greeter")
	if secret := regexp.MustCompile("change-me|" + regexp.QuoteMeta(encoded)); secret.MatchString(printed) {
		t.Errorf("the output holds %s:\n%s", secret, printed)
	}
}

func tokenLogsIn(t *testing.T, w *acceptance.Workspace, _ string) {
	got := w.Kubectl("auth", "whoami", "--token", w.Output("token"), "--output=jsonpath={.status.userInfo.username}")
	if want := "system:serviceaccount:" + w.Namespace + ":ci"; got != want {
		t.Errorf("the token logs in as %q, want %q", got, want)
	}
}

func workloadLogsInToVault(t *testing.T, w *acceptance.Workspace, _ string) {
	jwt := w.Token("app", "--audience=vault")
	if token := w.Exec("vault", "write", "-field=token", "auth/kubernetes/login", "role=app", "jwt="+jwt); !strings.HasPrefix(token, "hvs.") {
		t.Errorf("the login gave %q, want a Vault token", token)
	}
}
