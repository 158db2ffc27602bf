package kinds

import (
	"crypto/rand"
	"strings"

	"terraform-provider-kubernetes/internal/tree"
)

// StampPath is the one annotation that the provider adds to a manifest. It says
// which instance of a resource holds the object, where several may have held it.
// managedFields cannot say that, since they all write under one manager's name.
var StampPath = Annotations.Child(tree.Key(StampAnnotation))

// StampAnnotation is its key.
const StampAnnotation = "terraform.local/stamp"

// KeptPath is an annotation of a bundle's Namespace or CRD. Each of its lines is the import ID of an
// object that has left the bundle, and is kept inside.
var KeptPath = Annotations.Child(tree.Key("terraform.local/kept"))

// A Stamp names an instance of a resource. That of a bundle begins with the bundle's name and a slash.
type Stamp string

// HandedOver is the stamp of an object that a replacement has left for its create to go on with.
const HandedOver Stamp = "handed-over"

// NewStamp draws the stamp of a new instance.
func NewStamp() Stamp { return Stamp(strings.ToLower(rand.Text()[:12])) }

// InBundle returns the stamp of the same instance as a bundle of the given name.
func (s Stamp) InBundle(name string) Stamp { return Stamp(name + "/" + s.instance()) }

// Bundle returns the name of the stamp's bundle, or "".
func (s Stamp) Bundle() string { return string(s[:max(strings.LastIndex(string(s), "/"), 0)]) }

func (s Stamp) instance() string { return string(s[strings.LastIndex(string(s), "/")+1:]) }

// Admits reports whether an object with this stamp belongs to the instance that
// drew the given one, which may be empty. An object that nobody has claimed does.
func (s Stamp) Admits(own Stamp) bool {
	return s == "" || s == HandedOver || s.instance() == own.instance()
}
