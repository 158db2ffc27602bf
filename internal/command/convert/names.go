package convert

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// maxNameLength keeps an address readable in a plan. An object's name may have 253 characters.
const maxNameLength = 64

// shortKinds stands in for the kinds whose names are too long to lead every address.
var shortKinds = map[string]string{
	"CustomResourceDefinition":         "crd",
	"HorizontalPodAutoscaler":          "hpa",
	"MutatingAdmissionPolicy":          "mutating_policy",
	"MutatingAdmissionPolicyBinding":   "mutating_binding",
	"MutatingWebhookConfiguration":     "mutating_webhook",
	"PersistentVolume":                 "pv",
	"PersistentVolumeClaim":            "pvc",
	"PodDisruptionBudget":              "pdb",
	"ValidatingAdmissionPolicy":        "validating_policy",
	"ValidatingAdmissionPolicyBinding": "validating_binding",
	"ValidatingWebhookConfiguration":   "validating_webhook",
}

// assignNames gives each resource the first of its candidates that no other
// has, so that names do not depend on the input's order. Numbers are the last resort.
func assignNames(resources []*resource, candidates func(*resource) []string) {
	wanted := map[string]int{}
	for _, r := range resources {
		for name := range setOf(candidates(r)) {
			wanted[name]++
		}
	}
	for _, r := range resources {
		for _, name := range candidates(r) {
			if r.name == "" && wanted[name] == 1 {
				r.name = name
			}
		}
	}
	numbers := map[string]int{}
	for _, r := range resources {
		for stem := candidates(r)[0]; r.name == ""; {
			numbers[stem]++
			if name := stem + "_" + strconv.Itoa(numbers[stem]); wanted[name] == 0 {
				r.name = name
			}
		}
	}
}

// candidates returns the names that would suit a resource, the shortest first.
func (r *resource) candidates() []string {
	return r.candidatesFor(r.ref.Name)
}

// lastingCandidates prefers names that stay the same when kustomize's hash changes.
func (r *resource) lastingCandidates() []string {
	return append(r.candidatesFor(r.nameWithoutHash()), r.candidates()...)
}

func (r *resource) candidatesFor(name string) []string {
	kind := r.shortKind()
	if r.rules.Defines != nil {
		plural, _, _ := strings.Cut(name, ".")
		return []string{identifier(kind, plural), identifier(kind, name)}
	}
	return []string{
		identifier(kind, name),
		identifier(kind, r.ref.Namespace, name),
		identifier(kind, r.ref.GroupKind().Group, r.ref.Namespace, name),
	}
}

func (r *resource) shortKind() string {
	return cmp.Or(shortKinds[r.ref.Kind], r.ref.Kind)
}

// A nameSet holds the names that are taken.
type nameSet map[string]bool

// claim takes a name, with a number behind it if it is taken already.
func (taken nameSet) claim(stem string) string {
	name := stem
	for number := 2; taken[name]; number++ {
		name = stem + "_" + strconv.Itoa(number)
	}
	taken[name] = true
	return name
}

var word = regexp.MustCompile(`[a-z0-9]+`)

// identifier joins the words of the parts in snake case.
func identifier(parts ...string) string {
	name := strings.Join(word.FindAllString(strings.ToLower(strings.Join(parts, " ")), -1), "_")
	if name == "" || name[0] <= '9' {
		name = "object_" + name
	}
	return strings.TrimSuffix(name[:min(len(name), maxNameLength)], "_")
}

func setOf[T comparable](members []T) map[T]bool {
	set := make(map[T]bool, len(members))
	for _, member := range members {
		set[member] = true
	}
	return set
}

// distinct returns the texts in order, each once.
func distinct(texts []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(texts)))
}
