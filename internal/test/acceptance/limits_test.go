package acceptance

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// memoryCap is in MiB. The plugin protocol alone holds several copies of a
// 64 MiB argument before the provider sees it.
const memoryCap = 512

// capMemory makes the CLI start the provider through a script that limits its
// data segment. Past the limit, the Go runtime ends the process.
func (w *Workspace) capMemory(mebibytes int) {
	w.tb.Helper()
	dir := w.tb.TempDir()
	check(w.tb, writeLauncher(filepath.Join(dir, providerName), fmt.Sprintf("unset GOGC; ulimit -d %d || exit", mebibytes<<10)))
	w.Write("capped.tfrc", fmt.Sprintf("provider_installation {\n  dev_overrides { %q = %q }\n}\n", Source, dir))
	w.Setenv("TF_CLI_CONFIG_FILE", w.Path("capped.tfrc"))
}

func TestLimits(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux enforces the memory cap")
	}
	t.Parallel()
	const (
		head     = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: it}\n"
		fromFile = `resource "kubernetes_manifest" "it" { manifest = file("input") }`
		bundled  = `output "size" { value = length(provider::kubernetes::manifest_bundle(file("input")).objects) }`
		tooLarge = "over the API server's limit of 3 MiB"
		tooDeep  = "nests more than 256 levels deep"
		tooLong  = "larger than 64 MiB"
		exploded = "YAML aliases multiply the text too much"
	)
	inHCL := func(data string) string {
		return `resource "kubernetes_manifest" "it" { manifest = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "it" }, data = ` + data + ` } }`
	}
	deep := func(opening, closing string, levels int) string {
		return strings.Repeat(opening, levels) + "1" + strings.Repeat(closing, levels)
	}
	laughs := head + "l0: &l0 ha\n"
	for level := range 30 {
		laughs += fmt.Sprintf("l%d: &l%[1]d [%s]\n", level+1, strings.Repeat(fmt.Sprintf("*l%d,", level), 9))
	}
	// An input is its text and then so many MiB of padding.
	for name, test := range map[string]struct {
		config, input string
		padding       int
		says          string
	}{
		"large object":         {config: inHCL(`{ text = file("input") }`), padding: 3, says: tooLarge},
		"large text":           {config: fromFile, input: head + "data:\n  text: ", padding: 3, says: tooLarge},
		"deep object":          {config: inHCL(deep("{ a = ", " }", 256)), says: tooDeep},
		"deep YAML":            {config: fromFile, input: head + "data: " + deep("{a: ", "}", 256), says: tooDeep},
		"bottomless JSON":      {config: fromFile, input: deep(`{"a":`, "}", 1_000_000), says: tooDeep},
		"long stream":          {config: bundled, input: head + "#", padding: 64, says: tooLong},
		"long text":            {config: fromFile, input: head + "#", padding: 64, says: tooLong},
		"aliases":              {config: fromFile, input: laughs, says: exploded},
		"aliases, in a bundle": {config: bundled, input: laughs, says: exploded},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := NewWorkspace(t, Terraform, SharedCluster(t))
			proxy := w.Proxy()
			w.capMemory(memoryCap)
			w.Config(test.config)
			w.Write("input", test.input+strings.Repeat("x", test.padding<<20))
			if printed := w.Fail("plan").Printed(); !strings.Contains(printed, test.says) || len(printed) > 4<<10 {
				t.Errorf("want a short error that says %q, got %.4000s", test.says, printed)
			}
			wantRequests(t, proxy.Requests(), nil)
		})
	}
	t.Run("the cap is real", func(t *testing.T) {
		t.Parallel()
		w := NewWorkspace(t, Terraform, SharedCluster(t))
		w.Config(ConfigMapHCL("it", "one"))
		w.capMemory(memoryCap)
		w.Succeed("validate")
		w.capMemory(8)
		if printed := w.Fail("validate").Printed(); !strings.Contains(printed, "Failed to load plugin schemas") {
			t.Errorf("want a provider that cannot start, got %s", printed)
		}
	})
}
