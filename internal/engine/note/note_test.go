package note

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/report"
)

func TestNoteIsAFileThatIsNotEmpty(t *testing.T) {
	t.Setenv("TF_DATA_DIR", t.TempDir())
	n := Replaced.About("prod:../shop/a")
	n.Leave(t.Context(), "upgrade")
	info, err := os.Stat(n.path())
	if err != nil || info.Size() == 0 || filepath.Base(filepath.Dir(n.path())) != string(Replaced) || strings.Contains(info.Name(), ":") {
		t.Fatalf("it is %v at %s: %v", info, n.path(), err)
	}
	if word, exists := n.Read(); word != "upgrade" || !exists || NewForm.About(n.id).Exists() || Replaced.About("").Exists() {
		t.Errorf("it says %q, %t", word, exists)
	}
	if n.Remove(); n.Exists() {
		t.Error("it was not removed")
	}
}

func TestNoteIsForOneState(t *testing.T) {
	for name, file := range map[string]string{"workspace": "environment", "backend": "terraform.tfstate"} {
		t.Setenv("TF_DATA_DIR", t.TempDir())
		n := Replaced.About("shop/a")
		n.Leave(t.Context(), "upgrade")
		if err := os.WriteFile(inDataDirectory(file), []byte("staging"), 0o600); err != nil {
			t.Fatal(err)
		}
		if word, exists := n.Read(); exists || word != "" {
			t.Errorf("in another %s it says %q, %t", name, word, exists)
		}
	}
}

func TestAFailedWriteIsTold(t *testing.T) {
	t.Setenv("TF_DATA_DIR", os.DevNull)
	ctx, said := report.Start(t.Context(), func(string) {})
	if NewForm.About("a").Leave(ctx, ""); len(said.Warnings()) != 1 {
		t.Errorf("it says %v", said.Warnings())
	}
}
