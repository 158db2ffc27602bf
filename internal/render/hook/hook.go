// Package hook reads the annotations by which Helm and Argo CD are told when to apply an object. It is pure.
package hook

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// An Event is a moment at which hooks run.
type Event string

// The events that a bundle has. Sync is Argo CD's: with the objects of the hook's wave.
const (
	PreInstall  Event = "pre-install"
	PostInstall Event = "post-install"
	PreUpgrade  Event = "pre-upgrade"
	PostUpgrade Event = "post-upgrade"
	PreDelete   Event = "pre-delete"
	PostDelete  Event = "post-delete"
	Sync        Event = "sync"
)

// A Policy says when a hook's object is deleted.
type Policy string

// The delete policies, by Helm's names.
const (
	BeforeCreation Policy = "before-hook-creation"
	Succeeded      Policy = "hook-succeeded"
	Failed         Policy = "hook-failed"
)

// A Hook is an object that is applied at an event, and is no lasting part of what is installed.
type Hook struct {
	// Events is empty for a hook that only other occasions run, such as a test or a rollback.
	Events []Event
	// Weight orders the hooks of an event. For Argo CD it is the wave.
	Weight   int
	Policies []Policy
	Dialect  Dialect
	// IsUnrecognised means that it names an event that says nothing of when it is safe to apply.
	IsUnrecognised bool
}

// A Dialect is the tool whose annotations a hook has.
type Dialect string

// The dialects.
const (
	Helm Dialect = "Helm"
	Argo Dialect = "Argo CD"
)

// A vocabulary is one tool's words.
type vocabulary struct {
	dialect                  Dialect
	events, weight, policies string
	eventNames               map[string][]Event
	policyNames              map[string]Policy
	// unrecognised are the events that the tool accepts, and that kubectl and older releases apply as ordinary objects.
	unrecognised []string
}

// WaveAnnotation puts an object into a wave.
const WaveAnnotation = "argocd.argoproj.io/sync-wave"

// crdInstall told Helm 2 to install a CRD first. Install files still have it, and Argo CD takes it for no hook.
const crdInstall = "crd-install"

var (
	helm = vocabulary{
		dialect: Helm,
		events:  "helm.sh/hook", weight: "helm.sh/hook-weight", policies: "helm.sh/hook-delete-policy",
		eventNames: map[string][]Event{
			"pre-install": {PreInstall}, "post-install": {PostInstall}, "pre-upgrade": {PreUpgrade}, "post-upgrade": {PostUpgrade},
			"pre-delete": {PreDelete}, "post-delete": {PostDelete},
			"pre-rollback": nil, "post-rollback": nil, "test": nil, "test-success": nil, "test-failure": nil,
		},
		policyNames:  map[string]Policy{"before-hook-creation": BeforeCreation, "hook-succeeded": Succeeded, "hook-failed": Failed},
		unrecognised: []string{crdInstall},
	}
	argo = vocabulary{
		dialect: Argo,
		events:  "argocd.argoproj.io/hook", weight: WaveAnnotation, policies: "argocd.argoproj.io/hook-delete-policy",
		eventNames: map[string][]Event{
			"PreSync": {PreInstall, PreUpgrade}, "Sync": {Sync}, "PostSync": {PostInstall, PostUpgrade},
			"PreDelete": {PreDelete}, "PostDelete": {PostDelete}, "SyncFail": nil,
		},
		policyNames:  map[string]Policy{"BeforeHookCreation": BeforeCreation, "HookSucceeded": Succeeded, "HookFailed": Failed},
		unrecognised: []string{"Skip"},
	}
)

// InChart returns the hook that an object of a chart's templates is, or nil. Users cannot edit a chart, so it reads as
// Helm does: a weight that is no integer is 0, and an unknown delete policy only takes the default away.
func InChart(manifest tree.Object) *Hook {
	if annotation(manifest, helm.events) == "" {
		return nil
	}
	h, _ := helm.read(manifest) // The hook has all that could be read.
	return h
}

// IsNeverInstalled reports whether Helm passes over an object of a chart's templates: one with an event that it
// does not know, or one for "helm test" alone, which often has a random name.
func IsNeverInstalled(manifest tree.Object) bool {
	annotations, _ := kinds.Annotations.Get(manifest).(tree.Object)
	if _, isHook := annotations[helm.events]; !isHook {
		return false
	}
	isTest := true
	for word := range strings.SplitSeq(strings.ToLower(annotation(manifest, helm.events)), ",") {
		word = strings.TrimSpace(word)
		if _, isKnown := helm.eventNames[word]; !isKnown || word == "test-failure" {
			return true
		}
		isTest = isTest && strings.HasPrefix(word, "test")
	}
	return isTest
}

// Of returns the hook that a manifest is, or nil. Helm's annotations win over Argo CD's.
// After an error, the hook has all that could be read.
func Of(manifest tree.Object) (*Hook, error) {
	switch events := annotation(manifest, helm.events); {
	case events != "" && events != crdInstall:
		return helm.read(manifest)
	case annotation(manifest, argo.events) != "":
		return argo.read(manifest)
	}
	return nil, nil
}

func (d vocabulary) read(manifest tree.Object) (*Hook, error) {
	h, faults := &Hook{Dialect: d.dialect}, make([]error, 1)
	h.Weight, faults[0] = integer(manifest, d.weight)
	for _, word := range words(manifest, d.events) {
		events, err := lookUp(d.eventNames, d.events, word)
		if h.Events = append(h.Events, events...); err != nil {
			h.IsUnrecognised = true
		}
		if !slices.ContainsFunc(d.unrecognised, func(name string) bool { return strings.EqualFold(name, word) }) {
			faults = append(faults, err)
		}
	}
	for _, word := range words(manifest, d.policies) {
		policy, err := lookUp(d.policyNames, d.policies, word)
		h.Policies, faults = append(h.Policies, policy), append(faults, err)
	}
	if h.Policies == nil {
		h.Policies = []Policy{BeforeCreation}
	}
	return h, errors.Join(faults...)
}

func lookUp[T any](names map[string]T, key, word string) (none T, err error) {
	for name, meaning := range names {
		if strings.EqualFold(name, word) {
			return meaning, nil
		}
	}
	return none, fmt.Errorf("the annotation %s has %q, which is none of %s", key, word, strings.Join(slices.Sorted(maps.Keys(names)), ", "))
}

// RunsAt reports whether the hook has one of some events.
func (h *Hook) RunsAt(events ...Event) bool {
	return slices.ContainsFunc(h.Events, func(event Event) bool { return slices.Contains(events, event) })
}

// IsDeletedBy reports whether the hook has a delete policy.
func (h *Hook) IsDeletedBy(policy Policy) bool { return slices.Contains(h.Policies, policy) }

// IsIdle reports whether the hook runs only at a test, a rollback, a failure or a deletion. It must then
// never be written as an ordinary object. The hook may be nil.
func (h *Hook) IsIdle() bool {
	return h != nil && !h.IsUnrecognised && !h.RunsAt(PreInstall, PostInstall, PreUpgrade, PostUpgrade, Sync)
}

// Wave returns the wave that a manifest's annotation names, or 0.
func Wave(manifest tree.Object) (int, error) { return integer(manifest, WaveAnnotation) }

// IsUnknown reports whether it is not known yet if and how a manifest is a hook.
func IsUnknown(manifest tree.Object) bool {
	annotations := kinds.Annotations.Get(manifest)
	return tree.IsUnknown(annotations) || tree.IsUnknown(tree.At(helm.events).Get(annotations)) || tree.IsUnknown(tree.At(argo.events).Get(annotations))
}

func integer(manifest tree.Object, key string) (int, error) {
	text := annotation(manifest, key)
	number, err := strconv.Atoi(text)
	if err != nil && text != "" {
		return 0, fmt.Errorf(`the annotation %s is %q, where an integer such as "-1" belongs`, key, text)
	}
	return number, nil
}

func words(manifest tree.Object, key string) []string {
	return strings.FieldsFunc(annotation(manifest, key), func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

func annotation(manifest tree.Object, key string) string {
	text, _ := tree.ScalarText(tree.At("metadata", "annotations", key).Get(manifest))
	return strings.TrimSpace(text)
}
