// Package note passes a fact from a plan to its apply where Terraform passes none: from the first plan
// of a resource to its second, and from one resource to another.
//
// A note is a small file in Terraform's data directory. A saved plan may be applied without that
// directory, so whatever a note stands for must be safe without it, or have been warned of.
package note

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// A Topic is what a note says. It names a folder, and so may never change.
type Topic string

const (
	// NewForm says that the manifest of an object's uid, or of a bundle's stamp, was unknown in the first plan.
	NewForm Topic = "kubernetes-new-form"
	// Wanted says that one resource gives up the object of a uid, and that another is to create it.
	Wanted Topic = "kubernetes-wanted"
	// Held says that one resource gives up the object of a uid, and that another has it in state too.
	Held Topic = "kubernetes-held"
	// Replaced says that the bundle of a stamp is replaced by a new instance, and what that is to its hooks.
	Replaced Topic = "kubernetes-replaced"
)

// A Note is one fact. It holds no value of any object.
type Note struct {
	topic Topic
	id    string
}

// About returns the note on an id. There is never one on the empty id.
func (t Topic) About(id string) Note { return Note{topic: t, id: id} }

func (n Note) path() string {
	return filepath.Join(cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform"), string(n.topic), url.PathEscape(n.id))
}

// preamble keeps a note from being empty, since CI systems drop empty folders and some drop empty files.
const preamble = "A plan of the Kubernetes provider has left this for its apply.\n"

// Leave writes the note, if it can.
func (n Note) Leave() { n.Say("") }

// Say writes the note with a word in it.
func (n Note) Say(word string) {
	if n.Remove(); n.id != "" && os.MkdirAll(filepath.Dir(n.path()), 0o750) == nil {
		_ = os.WriteFile(n.path(), []byte(preamble+word), 0o600)
	}
}

// Read returns what the note says.
func (n Note) Read() (word string, exists bool) {
	text, err := os.ReadFile(n.path())
	return strings.TrimPrefix(string(text), preamble), err == nil
}

// Remove takes the note away.
func (n Note) Remove() {
	if n.id != "" {
		_ = os.Remove(n.path())
	}
}

// Exists also finds the empty folder that an earlier release leaves in place of the file.
func (n Note) Exists() bool {
	if n.id == "" {
		return false
	}
	_, err := os.Stat(n.path())
	return err == nil
}
