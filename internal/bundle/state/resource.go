// Package state holds what Terraform stores of a bundle, and what passes from its plan to its apply.
package state

import (
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/bundle/contents"
	"terraform-provider-kubernetes/internal/bundle/operation"
	"terraform-provider-kubernetes/internal/tree"
)

// A Resource is one kubernetes_bundle: its configuration, its plan or its state.
type Resource struct {
	contents.Config
	// Objects has, in state, the JSON text of each object, by key.
	Objects map[string]string
	// UIDs and Deletions have the known entries of those attributes, by the same keys.
	UIDs, Deletions map[string]string
	// Live has the selected fields by key, and is nil without a selection.
	Live   tree.Object
	Memory Memory
}

// HasChart is also true of a release that is taken over, whose state has no arguments yet.
func (r *Resource) HasChart() bool { return r.Chart != nil || r.Memory.FromHelm }

// Render returns the packed render that goes with a state or a planned configuration, or nil. The resource may be nil.
func (r *Resource) Render() []byte {
	if r == nil || !r.HasChart() {
		return nil
	}
	return r.Memory.Render
}

// Owed returns the install or upgrade that the next apply must make, whatever else changes.
func (r *Resource) Owed() operation.Purpose {
	var all, namespaced []Record
	for key, held := range r.Memory.Inventory {
		if strings.HasPrefix(key, contents.HookPrefix) || held.Foreign {
			continue
		}
		if all = append(all, held); held.Ref().Namespace != "" {
			namespaced = append(namespaced, held)
		}
	}
	if len(namespaced) > 0 {
		all = namespaced
	}
	if len(all) > 0 && !slices.ContainsFunc(all, func(held Record) bool { return !held.Absent }) {
		return operation.Install
	}
	return r.Memory.Unfinished
}

// IsWipedOut reports whether a refresh has found none of the namespaced objects.
func (r *Resource) IsWipedOut() bool {
	for key, held := range r.Memory.Inventory {
		if held.Ref().Namespace != "" && !held.Absent && !strings.HasPrefix(key, contents.HookPrefix) {
			return false
		}
	}
	return r.Owed() == operation.Install
}

// A Rendering is what a plan has done about a chart.
type Rendering struct {
	// Render is the new one, if there is one.
	Render []byte `json:"render,omitempty"`
	// IsRepair means that it only follows a change in an object that the chart looks up.
	IsRepair bool `json:"repair,omitempty"`
	// Stands means that it repeats what Helm has recorded of a release that is taken over, and so is no upgrade.
	Stands bool `json:"stands,omitempty"`
	// IsOpen means that the plan could not name the objects, so that the apply has to plan them.
	IsOpen bool `json:"open,omitempty"`
}

// A Successor is the bundle that a replacement creates, as far as its first plan knew it.
type Successor struct {
	// Name is empty and Namespace nil if they were not known.
	Name      string  `json:"name,omitempty"`
	Namespace *string `json:"namespace,omitempty"`
	// UIDs has an entry for each key that was known, which is nil where the uid was not.
	UIDs    map[string]*string `json:"uids,omitempty"`
	Purpose operation.Purpose  `json:"purpose,omitempty"`
}
