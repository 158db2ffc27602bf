package docs

import (
	"flag"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/test/acceptance"
)

var release = flag.Bool("release", false, "turns on the test that builds, signs and installs a release")

// TestRelease follows the pages on publishing and on mirrors, with a throwaway key.
func TestRelease(t *testing.T) {
	steps := testedBlocks(t, "publishing", "release_test.go")
	maps.Copy(steps, testedBlocks(t, "guides/releases", "release_test.go"))
	if !*release {
		t.Skip("builds the provider for several platforms: run make dist-check")
	}
	site := t.TempDir()
	dist := filepath.Join(site, "dist")
	platforms := slices.Compact(slices.Sorted(slices.Values([]string{runtime.GOOS + "_" + runtime.GOARCH, "linux_amd64", "darwin_arm64"})))
	t.Setenv("PLATFORMS", strings.Join(platforms, " "))
	t.Setenv("DIST", dist)
	t.Setenv("KEY", throwawayKey(t))

	shell(t, repository, steps["build.sh"])
	verified := shell(t, site, steps["verify.sh"])
	if strings.Count(verified, ".zip: OK") != len(platforms) || !strings.Contains(verified, "_manifest.json: OK") {
		t.Errorf("the checksums do not cover each zip and the manifest:\n%s", verified)
	}
	if signature := shell(t, dist, "cat ./*.sig"); strings.Contains(signature, "BEGIN PGP") {
		t.Error("the signature is armored, which the registries refuse")
	}

	mirror := filepath.Join(site, "providers")
	for name, step := range steps {
		steps[name] = strings.ReplaceAll(step, "/opt/providers", mirror)
	}
	shell(t, site, steps["mirror.sh"])
	acceptance.ForEachCLI(t, func(t *testing.T, cli acceptance.CLI) {
		w := acceptance.WorkspaceIn(t, cli, acceptance.SharedCluster(t), t.TempDir())
		followGuide(w, steps)
		w.Setenv("TF_CLI_CONFIG_FILE", w.Path("mirror.tfrc"))
		w.Config(`variable "ns" {}` + acceptance.ConfigMapHCL("it", "one") + `
			resource "kubernetes_bundle" "it" {
			  name      = var.ns
			  namespace = var.ns
			  manifests = "{apiVersion: v1, kind: ConfigMap, metadata: {name: bundled}}"
			}`)
		w.Succeed("init")
		w.Exec("sh", "-e", "lock.sh")
		if lock := w.Read(".terraform.lock.hcl"); strings.Count(lock, `"h1:`) != len(platforms) {
			t.Errorf("providers.tf is not locked for %s:\n%s", platforms, lock)
		}
		w.Converge()
	})

	t.Setenv("PLATFORMS", runtime.GOOS+"_"+runtime.GOARCH)
	shell(t, repository, "KEY=\n"+steps["build.sh"])
	if files := shell(t, dist, "ls"); strings.Contains(files, ".sig") || !strings.Contains(files, "_SHA256SUMS") {
		t.Errorf("without a key, got:\n%s", files)
	}
}

// throwawayKey makes a keyring for the test, and returns the fingerprint of its one key.
func throwawayKey(t *testing.T) string {
	home := t.TempDir()
	check(t, os.Chmod(home, 0o700))
	t.Setenv("GNUPGHOME", home)
	t.Cleanup(func() { check(t, exec.Command("gpgconf", "--homedir", home, "--kill", "gpg-agent").Run()) })
	shell(t, home, "gpg --batch --passphrase '' --quick-generate-key test@example.com rsa2048 sign")
	return strings.TrimSpace(shell(t, home, "gpg --list-keys --with-colons 2>/dev/null | grep ^fpr | cut -d: -f10"))
}

// shell runs a script in the test's own environment, which a build needs, and returns all that it printed.
func shell(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func TestMissingInstallerIsNamedInOneLine(t *testing.T) {
	t.Parallel()
	cmd := exec.CommandContext(t.Context(), "bash", "scripts/tool", "install", "etcd", "3.4.16", t.TempDir())
	cmd.Dir, cmd.Env = repository, []string{"PATH=" + t.TempDir()}
	out, err := cmd.CombinedOutput()
	if err == nil || strings.Count(string(out), "\n") != 1 || !strings.HasPrefix(string(out), "Install micromamba") {
		t.Errorf("got %v and %q", err, out)
	}
}
