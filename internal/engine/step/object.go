package step

import (
	"context"
	"reflect"
	"time"

	"terraform-provider-kubernetes/internal/engine/preview"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/wait"
	"terraform-provider-kubernetes/internal/tree"
)

// Timeouts are zero where none is set.
type Timeouts struct{ Create, Update, Delete time.Duration }

// Settings are the arguments of one object, with their defaults.
type Settings struct {
	Policy   intent.Policy
	Deletion removal.Policy
	DataLoss removal.Consent
	// HeedsKeep means that an object is kept if it has Helm's annotation for that in the cluster.
	HeedsKeep bool
	// RunOnce keeps the object in state when it is gone.
	RunOnce bool
	// Wait is nil without a wait block.
	Wait     *wait.Spec
	Timeouts Timeouts
}

// Keeps reports whether the arguments forbid deleting the object.
func (s Settings) Keeps() bool {
	return s.Deletion == removal.Keep || s.Policy.Ownership == intent.Patch
}

// A Record is what private state holds of one object. It has no value of a sensitive or write-only
// field. The names in its tags may never change.
type Record struct {
	intent.Baseline
	// WaitPending means that the object was written, but not seen to be ready.
	WaitPending bool `json:"wait_pending,omitempty"`
	// Namesake means that someone has recreated the object since the resource last wrote it.
	Namesake bool `json:"namesake,omitempty"`
	// NeverWritten means that the object is imported or a namesake, and that Terraform has never written it.
	NeverWritten bool `json:"unwritten,omitempty"`
	// Gone means that a run_once object has been deleted.
	Gone bool `json:"gone,omitempty"`
	// Failed means that the object was seen to have failed for good.
	Failed bool `json:"failed,omitempty"`
	// AsksToStay means that the last refresh found Helm's annotation that keeps an object.
	AsksToStay bool `json:"asks_to_stay,omitempty"`
	// Cluster is the id of the cluster that has the object, if that could be read.
	Cluster string `json:"cluster,omitempty"`
	// Behind means that an apply stopped before it had finished with the object, and has stored the new
	// arguments all the same, as that of a bundle does.
	Behind bool `json:"behind,omitempty"`
}

// Held is what state has of an object.
type Held struct {
	Record
	Settings Settings
	Ref      kinds.Ref
	UID      string
	// Stamp is that of the resource's instance, if it has one.
	Stamp    kinds.Stamp
	Manifest tree.Object
	// AsApplied means that no refresh has written drift into the manifest.
	AsApplied bool
	// Seen is the object as it was last read. If that is Partial, a change begins by reading the object,
	// and takes its status too if HasStatus is set.
	Seen               tree.Object
	Partial, HasStatus bool
	// LacksOnlyFreeText means that the change takes no more than that from the object. The rest of Seen is
	// the same in both of Terraform's plans.
	LacksOnlyFreeText bool
	// Unconfirmed means that the create was cut short, so that an object of the name may be someone else's.
	Unconfirmed bool
	// Confirm then finds out.
	Confirm func(ctx context.Context, live tree.Object) (bool, error)
}

// Prior returns the starting point of a change, as far as state has it.
func (h *Held) Prior() intent.Prior {
	return intent.Prior{
		Policy: h.Settings.Policy, Manifest: h.Manifest, Seen: h.Seen, Baseline: h.Baseline, Stamp: h.Stamp, Unwritten: h.AsApplied && (h.Behind || h.TakeOver),
	}
}

// Declared is what the configuration says of an object.
type Declared struct {
	// Manifest is nil while it is unknown.
	Manifest     tree.Object
	WriteOnly    any
	WriteOnlyDue bool
	// Stamp is written into the object, unless it is empty.
	Stamp kinds.Stamp
	// Unknown means that an argument is not known yet, so that nothing can be tried out.
	Unknown bool
	// Paths are those that the arguments name, to be checked against the kind.
	Paths []preview.NamedPaths
}

// An Object is one object's part in a change. It is in state, or declared, or both.
type Object struct {
	Held     *Held
	Declared *Declared
	// Settings are those of the newest configuration, also for an object that leaves.
	Settings Settings
	// IsHook means that the object is written for one event, and is then no part of what the bundle holds.
	IsHook bool
	// Pruned means that the object leaves a bundle that goes on.
	Pruned bool
	// Owns is nil outside a bundle. It reports whether a live object is the bundle's, whatever state says.
	Owns func(live tree.Object) bool
	// Conceal, unless nil, keeps the secrets of a live object out of messages.
	Conceal func(ctx context.Context, live tree.Object)
}

func (o Object) inBundle() bool { return o.Owns != nil }

// IsNew reports whether state knows of no object that the change could start from.
func (o Object) IsNew() bool { return o.Held == nil || o.Held.Gone || o.Held.UID == "" && o.inBundle() }

// WaitIsDue reports whether an apply waits for an object in state even if it writes nothing.
func (o Object) WaitIsDue() bool {
	return o.Held.WaitPending || o.Held.Behind || !reflect.DeepEqual(o.Held.Settings.Wait, o.Settings.Wait)
}

// IsDue reports whether an object in state needs an apply although its manifest has not changed.
func (o Object) IsDue() bool {
	was, is := o.Held.Settings.Policy, o.Settings.Policy
	return o.Held.WaitPending || o.Held.Behind || o.Held.HasFieldsToRemove(is) || o.Declared.WriteOnlyDue ||
		was.Manager != is.Manager || !reflect.DeepEqual(was.ComputedFields, is.ComputedFields)
}

// Prediction tells, with no help from the server, whether the change may need a new object.
func (o Object) Prediction() intent.Prediction {
	return intent.Prediction{Policy: o.Settings.Policy, Rules: kinds.For(o.Held.Ref.GroupKind()), Before: o.Held.Manifest, After: o.Declared.Manifest}
}

// removal returns the deletion of the object in state. Both state and configuration must allow it.
func (o Object) removal() removal.Request {
	h := o.Held
	request := removal.Request{
		Ref: h.Ref, UID: h.UID, Stamp: h.Stamp, Namesake: h.Namesake, NeverWritten: h.NeverWritten, Writing: h.Settings.Policy, Baseline: h.Baseline,
		Deletion: o.Settings.Deletion, DataLoss: o.Settings.DataLoss, Timeout: o.Settings.Timeouts.Delete, HeedsKeep: o.Settings.HeedsKeep, Conceal: o.Conceal,
	}
	if h.Settings.Deletion == removal.Keep || h.AsksToStay && o.Settings.HeedsKeep {
		request.Deletion = removal.Keep
	}
	if h.Unconfirmed {
		request.Confirm = h.Confirm
	}
	if h.UID == "" && o.Pruned {
		// An earlier instance may have stamped it. A destroy does not claim that, since it may be the
		// destroy of an old instance, whose successor now holds the object.
		request.Claims = o.Owns
	}
	return request
}

// Foreign says why a live object is not the one in state, or returns "" if it is.
func (o Object) Foreign(live tree.Object) string { return o.removal().Foreign(live) }
