// Package note passes a fact from Terraform's first plan of a resource to its second, where Terraform passes none.
//
// A note is a small file in Terraform's data directory. A saved plan may be applied without that
// directory, so a lost note may stop a run or spare an object, and must never lead to a deletion.
package note

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"terraform-provider-kubernetes/internal/report"
)

// A Topic is what a note says. It names a folder.
type Topic string

const (
	// NewForm says that the manifest of an object's uid, or of a bundle's stamp, was unknown in the first plan.
	NewForm Topic = "kubernetes-new-form"
	// Replaced says that a new instance follows the bundle of a stamp or the manifest of a uid, and what is known of that.
	Replaced Topic = "kubernetes-replaced"
	// Resolved says which version a bundle's range of chart versions has come to.
	Resolved Topic = "kubernetes-resolved"
	// Tried says that the create of the CRD with a digest has passed its dry run.
	Tried Topic = "kubernetes-tried"
)

// A Note is one fact. It holds no value of any object.
type Note struct {
	topic Topic
	id    string
}

// About returns the note on an id. There is never one on the empty id.
func (t Topic) About(id string) Note { return Note{topic: t, id: id} }

func inDataDirectory(name string) string {
	return filepath.Join(cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform"), name)
}

func (n Note) path() string {
	return filepath.Join(inDataDirectory(string(n.topic)), url.QueryEscape(n.id))
}

// preamble names the workspace and the backend. One folder may serve several states, and a plan that was never
// applied must not speak for another. It also keeps a note from being empty, since some CI systems drop empty files.
func preamble() string {
	// The default workspace and the local backend need no file.
	selected, _ := os.ReadFile(inDataDirectory("environment"))
	backend, _ := os.ReadFile(inDataDirectory("terraform.tfstate"))
	workspace := cmp.Or(os.Getenv("TF_WORKSPACE"), strings.TrimSpace(string(selected)), "default")
	return fmt.Sprintf("A plan of the Kubernetes provider has left this for its apply, in the workspace %s of the backend %x.\n", workspace, sha256.Sum256(backend))
}

// Leave writes the note with a word in it, which may be empty. A plan may run in a folder that is read-only,
// so a failure is only a warning.
func (n Note) Leave(ctx context.Context, word string) {
	if n.id == "" {
		return
	}
	err := os.MkdirAll(filepath.Dir(n.path()), 0o750)
	if err == nil {
		err = os.WriteFile(n.path(), []byte(preamble()+word), 0o600)
	}
	if err != nil {
		report.Warn(ctx, report.Warning{
			Summary: "Cannot write to Terraform's data directory",
			Detail:  fmt.Sprintf("%v. The apply of this plan may stop and ask you to plan again. Make that directory writable, or set TF_DATA_DIR.", err),
		})
	}
}

// Read returns what the note says.
func (n Note) Read() (word string, exists bool) {
	text, err := os.ReadFile(n.path())
	if err != nil {
		return "", false
	}
	if word, exists = strings.CutPrefix(string(text), preamble()); !exists {
		return "", false
	}
	return word, true
}

// Exists reports whether the note was left.
func (n Note) Exists() bool {
	_, exists := n.Read()
	return exists
}

// Remove takes the note away.
func (n Note) Remove() {
	if n.id != "" {
		_ = os.Remove(n.path()) // Mostly there is none.
	}
}
