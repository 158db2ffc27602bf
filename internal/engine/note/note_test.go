package note

import (
	"os"
	"path/filepath"
	"testing"
)

func TestNoteIsAFileThatIsNotEmpty(t *testing.T) {
	t.Setenv("TF_DATA_DIR", t.TempDir())
	n := Replaced.About("../shop/a")
	n.Say("upgrade")
	info, err := os.Stat(n.path())
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || filepath.Base(filepath.Dir(n.path())) != string(Replaced) {
		t.Fatalf("it is %v at %s: %v", info, n.path(), err)
	}
	if word, exists := n.Read(); word != "upgrade" || !exists || Wanted.About("../shop/a").Exists() {
		t.Errorf("it says %q, %t", word, exists)
	}
	if n.Remove(); n.Exists() {
		t.Error("it was not removed")
	}
}

func TestFolderOfAnEarlierReleaseCounts(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TF_DATA_DIR", dir)
	if err := os.MkdirAll(filepath.Join(dir, "kubernetes-new-form", "shop%2Fa"), 0o700); err != nil {
		t.Fatal(err)
	}
	n := NewForm.About("shop/a")
	if !n.Exists() || NewForm.About("").Exists() {
		t.Error("the folder must count as its own note, and as no other")
	}
	n.Leave()
	if _, isFile := n.Read(); !isFile {
		t.Error("it was not turned into a file")
	}
}
