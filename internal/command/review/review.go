package review

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const (
	bundleType   = "kubernetes_bundle"
	manifestType = "kubernetes_manifest"
)

// telltales has an attribute of each type. hashicorp/kubernetes has a manifest too, which reads the same.
var telltales = map[string]string{bundleType: "objects", manifestType: "manifest"}

// A review is all that there is to say about a plan.
type review struct {
	// changes has the gravest first.
	changes []*change
	// remarks are about resources, and not their objects. They have no action.
	remarks []*change
	// others counts the changes of other resource types, and otherDeletes those of them that delete.
	others, otherDeletes int
	partial              bool
}

func reviewOf(p *plan) review {
	r := review{partial: p.Complete != nil && !*p.Complete}
	current := map[string]resourceChange{}
	for _, resource := range p.ResourceChanges {
		if resource.Deposed == "" {
			current[resource.Address] = resource
		}
	}
	var moved []resourceChange
	for _, resource := range p.ResourceChanges {
		switch {
		case resource.isOurs():
			if resource.PreviousAddress != "" {
				moved = append(moved, resource)
			}
			r.add(resource, changesOf(resource, current[resource.Address])...)
			r.add(resource, remarksOn(resource)...)
		case resource.Mode == "managed" && !resource.does("no-op"):
			r.others++
			if resource.does("delete") {
				r.otherDeletes++
			}
		}
	}
	r.addMoves(moved)
	r.findAdoptions()
	for _, deferred := range p.DeferredChanges {
		if resource := deferred.ResourceChange; resource.hasOurType() {
			r.add(resource, &change{Action: unknown, note: "deferred to a later plan"})
		}
	}
	slices.SortStableFunc(r.changes, func(a, b *change) int {
		return cmp.Or(a.Action.rank()-b.Action.rank(), cmp.Compare(a.Key, b.Key))
	})
	return r
}

// findAdoptions corrects the create of an object that another resource leaves in the cluster. A bundle plans
// no uid for that, since it cannot know that the other does not delete it.
func (r *review) findAdoptions() {
	left := map[string]bool{}
	for _, c := range r.changes {
		left[c.Key] = left[c.Key] || c.Action == leave && c.Key != "" && !strings.Contains(c.Key, hiddenText)
	}
	for _, c := range r.changes {
		if c.Action == create && left[c.Key] {
			c.Action = adopt
		}
	}
}

// addMoves tells all moves in one row, since a migration has one for each resource.
func (r *review) addMoves(moved []resourceChange) {
	switch len(moved) {
	case 0:
	case 1:
		r.add(moved[0], &change{note: "moves from " + moved[0].PreviousAddress})
	default:
		row := &change{Address: "moves", heading: "moves", note: fmt.Sprintf("%d resources move to new addresses, which by itself changes no object", len(moved))}
		for _, resource := range moved {
			row.fields = append(row.fields, resource.PreviousAddress+" → "+resource.Address)
		}
		r.remarks = append(r.remarks, row)
	}
}

func (r *review) add(resource resourceChange, changes ...*change) {
	for _, c := range changes {
		// Manifests go under one heading, so that what they share is told once.
		if c.Address, c.heading = resource.Address, manifestType; resource.Type == bundleType {
			c.heading = resource.Address
		}
		if c.Action == none {
			r.remarks = append(r.remarks, c)
		} else {
			r.changes = append(r.changes, c)
		}
	}
}

func (r resourceChange) hasOurType() bool {
	return r.Mode != "data" && telltales[r.Type] != ""
}

// isOurs goes by the attributes, since the provider may be installed under any name.
func (r resourceChange) isOurs() bool {
	name, c := telltales[r.Type], r.Change
	return r.hasOurType() && (c.Before[name] != nil || c.After[name] != nil || markOf(c.AfterUnknown, name) != nil)
}

// changesOf takes the instance that now has the resource's address too, which differs for a deposed one.
func changesOf(r, current resourceChange) []*change {
	isNew := func(verb string) bool {
		return !slices.Contains([]string{"create", "update", "delete", "forget"}, verb)
	}
	switch {
	case r.does("no-op"):
		return nil
	case len(r.Change.Actions) == 0 || slices.ContainsFunc(r.Change.Actions, isNew):
		return []*change{{Action: unknown, note: "the plan has an action that this release does not know"}}
	case r.Type == bundleType:
		return bundleChanges(r, current)
	}
	return manifestChanges(r, current)
}

// content has the attributes that the changes of objects speak for.
var content = []string{
	"manifest", "object", "sensitive_object", "manifests", "chart", "kustomization", "objects", "uids", "deletions", "live", "notes", "release",
}

func remarksOn(r resourceChange) []*change {
	var remarks []string
	if r.Change.Importing != nil {
		remarks = append(remarks, "is imported")
	}
	if r.Type == bundleType && r.does("create") && r.does("delete") {
		remarks = append(remarks, "is replaced as a resource, which by itself deletes no object")
	}
	if names := changedArguments(r); len(names) > 0 {
		remarks = append(remarks, "has a new value for "+strings.Join(names, ", "))
	}
	if len(remarks) == 0 {
		return nil
	}
	return []*change{{note: strings.Join(remarks, "; ")}}
}

func changedArguments(r resourceChange) []string {
	if r.Change.After == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.Change.Before)), func(name string) bool {
		return slices.Contains(content, name) || bytes.Equal(r.Change.Before[name], r.Change.After[name])
	})
}
