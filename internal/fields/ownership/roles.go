package ownership

import (
	"slices"
	"strings"
)

// Roles sorts an object's managers into us, those who yield to us, and controllers.
type Roles struct {
	// Manager is our name.
	Manager string
	// Former managers wrote the object before we did: an installer that we take
	// over from, or we ourselves under an earlier name.
	Former []string
}

// The field managers of Helm's releases, and of this provider unless another is set.
const (
	Helm      = "helm"
	Terraform = "Terraform"
)

// helmProvider begins the name under which helm_release writes, which is that of its program's file.
// That ends in the version, so an object may have several such managers.
const helmProvider = "terraform-provider-helm"

// unrecorded is the owner that the server invents for an object without a ledger.
const unrecorded = "before-first-apply"

// Ours reports whether an entry records our applies.
func (r Roles) Ours(e Entry) bool {
	return e.Manager() == r.Manager && e.text("operation") == "Apply" && e.text("subresource") == ""
}

// Anyone matches every entry.
func Anyone(Entry) bool { return true }

// Others reports whether an entry is anyone else's.
func (r Roles) Others(e Entry) bool { return !r.Ours(e) }

// Yields reports whether we may take fields from an entry without being told to.
func (r Roles) Yields(e Entry) bool {
	return !r.Ours(e) && !e.ofStatus() && r.ManagerYields(e.Manager())
}

// ManagerYields is [Roles.Yields] for a manager known only by name.
func (r Roles) ManagerYields(manager string) bool {
	if strings.HasPrefix(manager, helmProvider) && slices.Contains(r.Former, Helm) {
		return true
	}
	return byHand(manager) || manager == r.Manager || manager == unrecorded || slices.Contains(r.Former, manager)
}

// Controls reports whether an entry belongs to a controller: anyone who does not yield.
func (r Roles) Controls(e Entry) bool { return !r.Ours(e) && !r.Yields(e) }

// byHand reports whether a manager is a person with kubectl. A command that names no manager, such as
// `kubectl scale`, writes under the name of its program's file.
func byHand(manager string) bool {
	return manager == "kubectl" || manager == "kubectl.exe" || strings.HasPrefix(manager, "kubectl-")
}
