package kinds

import (
	"cmp"
	"crypto/rand"
	"strings"

	"terraform-provider-kubernetes/internal/tree"
)

// The provider's own annotations.
const (
	// StampAnnotation says which instance of a resource holds the object, where several may have held it.
	// managedFields cannot say that, since they all write under one manager's name.
	StampAnnotation = "terraform.local/stamp"
	// UnfinishedAnnotation is on one object of a bundle while a create is under way, and no state lists
	// the bundle's objects. It says what that create is to the hooks.
	UnfinishedAnnotation = "terraform.local/unfinished"
	// KeptAnnotation is on a bundle's Namespace or CRD. Each of its lines is the import ID of an object that
	// has left the bundle, and is kept inside.
	KeptAnnotation = "terraform.local/kept"
)

// Their places.
var (
	StampPath      = Annotations.Child(tree.Key(StampAnnotation))
	UnfinishedPath = Annotations.Child(tree.Key(UnfinishedAnnotation))
	KeptPath       = Annotations.Child(tree.Key(KeptAnnotation))
)

// KeptIn returns the import IDs that a container has at [KeptPath].
func KeptIn(live tree.Object) []string {
	text, _ := KeptPath.Get(live).(string)
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}

// A Stamp names an instance of a resource. That of a bundle is "namespace:name/instance", where releases
// before 0.2.0 left out the namespace and its colon. That of a manifest is only the instance.
type Stamp string

// HandedOver is the stamp of an object that a replacement has left for its create to go on with.
const HandedOver Stamp = "handed-over"

// KeptSuffix follows the stamp, or stands alone, on an object that a manifest has kept. It is no part of
// the stamp, so whoever else has the object in state has the same rights as before.
const KeptSuffix = "+kept"

// NewStamp draws the stamp of a new instance.
func NewStamp() Stamp { return Stamp(strings.ToLower(rand.Text()[:12])) }

// InBundle returns the stamp of the same instance as a given bundle. One that names that bundle already
// stays as it is, so that no object is written for its sake.
func (s Stamp) InBundle(namespace, name string) Stamp {
	_, _, instance := s.parts()
	renamed := Stamp(cmp.Or(namespace, DefaultNamespace) + ":" + name + "/" + instance)
	if s.NamesTheSame(renamed) {
		return s
	}
	return renamed
}

func (s Stamp) parts() (namespace, name, instance string) {
	slash := strings.LastIndex(string(s), "/")
	name, instance = string(s[:max(slash, 0)]), string(s[slash+1:])
	if before, after, hasNamespace := strings.Cut(name, ":"); hasNamespace {
		namespace, name = before, after
	}
	return namespace, name, instance
}

// Ended returns the stamp that a bundle gives the objects which it lets go of and keeps. No instance has it.
func (s Stamp) Ended() Stamp { return s[:strings.LastIndex(string(s), "/")+1] + "kept" }

// IsEnded reports whether a bundle has kept the object, and no resource has written it since.
func (s Stamp) IsEnded() bool { return s == s.Ended() }

// LacksNamespace reports whether the stamp is that of a bundle which a release before 0.2.0 has created.
func (s Stamp) LacksNamespace() bool {
	namespace, name, _ := s.parts()
	return name != "" && namespace == ""
}

// Bundle returns the name of the stamp's bundle, or "".
func (s Stamp) Bundle() string {
	_, name, _ := s.parts()
	return name
}

// NamesTheSame reports whether two stamps are those of bundles with one namespace and name.
func (s Stamp) NamesTheSame(other Stamp) bool {
	namespace, name, _ := s.parts()
	otherNamespace, otherName, _ := other.parts()
	return name != "" && name == otherName && (namespace == otherNamespace || namespace == "" || otherNamespace == "")
}

// Admits reports whether an object with this stamp belongs to the instance that
// drew the given one, which may be empty. An object that nobody has claimed does.
func (s Stamp) Admits(own Stamp) bool {
	_, _, instance := s.parts()
	_, _, ownInstance := own.parts()
	return s == "" || s == HandedOver || instance == ownInstance
}
