package migrate_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/rogpeppe/go-internal/testscript"
	"pgregory.net/rapid"

	"terraform-provider-kubernetes/internal/command/migrate"
	"terraform-provider-kubernetes/internal/test/proptest"
)

var update = flag.Bool("update", false, "write the actual output into the scripts in testdata")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"migrate": func() { os.Exit(migrate.Run(os.Args[1:], os.Stdout, os.Stderr)) }})
}

// The scripts pin what is written. The stories and internal/test/migration show that it means the same.
func TestCommand(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", UpdateScripts: *update, RequireExplicitExec: true})
}

const account = `
# Account NAME.
resource "kubernetes_service_account" "NAME" {
  metadata {
    name = "$${NAME} \"${var.x}\" %%{" # beside
    annotations = { note = <<-EOT
      ${kubernetes_service_account.first.metadata.0.name}
    EOT
    }
  }
  dynamic "secret" {
    for_each = var.secrets
    content {
      name = secret.value
    }
  }
}
output "NAME" { value = kubernetes_service_account.NAME.id }

`

func migrated(tb testing.TB, text string) map[string]string {
	tb.Helper()
	dir := tb.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	result, err := migrate.Migrate([]string{dir}, migrate.Address)
	if err != nil || len(result.Stays) > 0 {
		tb.Fatal(err, result.Stays)
	}
	files := map[string]string{}
	for _, change := range result.Changes {
		files[filepath.Base(change.Path)] = change.New
	}
	return files
}

func TestLineEndsAndByteOrderMarkStay(t *testing.T) {
	const mark = "\ufeff"
	text := strings.TrimSpace(strings.ReplaceAll(account, "NAME", "first")) + "\nprovider \"helm\" {}\nterraform {\n}\n"
	clean, saved := migrated(t, text), migrated(t, mark+strings.ReplaceAll(text, "\n", "\r\n"))
	for name, want := range clean {
		if want = strings.ReplaceAll(want, "\n", "\r\n"); name == "main.tf" {
			want = mark + want
		}
		if saved[name] != want {
			t.Errorf("%s is %q, want %q", name, saved[name], want)
		}
	}
	if !strings.Contains(clean["main.tf"], `"$${first} \"${var.x}\" %%{" # beside`) {
		t.Errorf("a string has changed in\n%s", clean["main.tf"])
	}
}

// A heredoc moves to its new depth, and has to give the same text there.
func TestHeredocsKeepTheirText(t *testing.T) {
	lines := []string{"a", "  b", "\tc", "", "  ", `${"d"}`, `  ${"e"} f`, "$${g}", "%{ if true }h%{ endif }", "%{ if true ~}\n  i\n%{ endif ~}", "${\n1\n}"}
	proptest.Check(t, 200, func(r *rapid.T) {
		marker := rapid.SampledFrom([]string{"<<", "<<-"}).Draw(r, "marker")
		heredoc := marker + "EOT\n" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(lines), 1, 4).Draw(r, "lines"), "\n") + "\nEOT\n"
		result := migrated(t, "resource \"kubernetes_priority_class\" \"it\" {\n  description = "+heredoc+"}\n")["main.tf"]
		before, _ := hclsyntax.ParseExpression([]byte(heredoc), "", hcl.InitialPos)
		after, _ := hclsyntax.ParseConfig([]byte(result), "", hcl.InitialPos)
		want, _ := before.Value(nil)
		got, _ := after.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes["manifest"].Expr.Value(nil)
		if !got.GetAttr("description").RawEquals(want) {
			r.Fatalf("%q has become %#v in\n%s", heredoc, got, result)
		}
	})
}

func BenchmarkMigrate(b *testing.B) {
	for _, lines := range []int{1_000, 10_000, 100_000} {
		var text strings.Builder
		text.WriteString(strings.ReplaceAll(account, "NAME", "first"))
		for i := range lines / strings.Count(account, "\n") {
			text.WriteString(strings.ReplaceAll(account, "NAME", fmt.Sprint("account", i)))
		}
		b.Run(fmt.Sprint(lines, "-lines"), func(b *testing.B) {
			for b.Loop() {
				migrated(b, text.String())
			}
		})
	}
}
