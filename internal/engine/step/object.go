package step

import (
	"context"
	"reflect"
	"time"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/preview"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/fields/ownership"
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
	// AllowsLoss is allow_data_loss. With GuardsKept it does not cover the kept objects in a container.
	AllowsLoss, GuardsKept bool
	// HeedsKeep means that an object is kept if it has an annotation of Helm or Argo CD for that.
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
	// Asks has what the object's annotations said when it was last seen.
	policy.Asks
	// Absent means that the last refresh was in another cluster, which lacks the object.
	Absent bool `json:"absent,omitempty"`
	// Cluster is the id of the cluster that has the object, if that could be read.
	Cluster string `json:"cluster,omitempty"`
	// Behind means that an apply stopped before it had finished with the object, and has stored the new
	// arguments all the same, as that of a bundle does. Of a manifest's namesake, it means that one may have.
	Behind bool `json:"behind,omitempty"`
}

// Held is what state has of an object.
type Held struct {
	Record
	Settings Settings
	Ref      kinds.Ref
	UID      string
	// Stamp is that of the resource's instance, if it has one. ByStamp means that the resource stamps
	// all that it writes, so that the stamp tells whose an object is, and not only the uid.
	Stamp    kinds.Stamp
	ByStamp  bool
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

// AwaitsClaim reports whether the next update makes a namesake the resource's own, even if it writes nothing.
func (h *Held) AwaitsClaim() bool { return h.Namesake && h.Behind && !h.ByStamp }

// mayHaveMade reports whether a namesake looks just as the resource would have left it, in an apply that was
// killed or before a backup. Another state's object looks the same, since no stamp tells them apart.
func (h *Held) mayHaveMade(live tree.Object) bool {
	return h.Stamp == "" && ownership.StampOf(live) == "" && ownership.LedgerOf(live).AppliedBy(h.Settings.Policy.Manager)
}

// Declared is what the configuration says of an object.
type Declared struct {
	// Manifest is nil while it is unknown.
	Manifest     tree.Object
	WriteOnly    any
	WriteOnlyDue bool
	// Respelled is [intent.Config.Respelled].
	Respelled tree.Paths
	// Stamp is written into the object, unless it is empty.
	Stamp kinds.Stamp
	// Batched means that the object is written among others, just after a plan of them all.
	Batched bool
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
	// Departure says how an object leaves that is not declared. With SparesPrecious it stays if it is precious.
	Departure      policy.Departure
	SparesPrecious bool
	// Succeeds is that of the [policy.Owner].
	Succeeds func(other kinds.Stamp) bool
	// Conceal, unless nil, keeps the secrets of a live object out of messages.
	Conceal func(ctx context.Context, live tree.Object)
}

// Owner returns the instance of the resource.
func (o Object) Owner() policy.Owner {
	if o.Held != nil {
		return policy.Owner{Stamp: o.Held.Stamp, Succeeds: o.Succeeds}
	}
	return policy.Owner{Stamp: o.Declared.Stamp, Succeeds: o.Succeeds}
}

// RightsTo returns what the resource may do with a live object.
func (o Object) RightsTo(live tree.Object) policy.Rights {
	return o.Owner().RightsTo(ownership.StampOf(live))
}

// IsNew reports whether state knows of no object that the change could start from.
func (o Object) IsNew() bool {
	return o.Held == nil || o.Held.Gone || o.Held.Absent || o.Held.UID == "" && o.Held.ByStamp
}

// WaitIsDue reports whether an apply waits for an object in state even if it writes nothing.
func (o Object) WaitIsDue() bool {
	return o.Held.WaitPending || o.Held.Behind || !reflect.DeepEqual(o.Held.Settings.Wait, o.Settings.Wait)
}

// IsDue reports whether an object in state needs an apply although its manifest has not changed.
func (o Object) IsDue() bool {
	was, is := o.Held.Settings.Policy, o.Settings.Policy
	return o.Held.WaitPending || o.Held.Behind || o.Held.Absent || o.Held.HasFieldsToRemove(is) || o.Declared.WriteOnlyDue ||
		was.Manager != is.Manager || !reflect.DeepEqual(was.ComputedFields, is.ComputedFields)
}

// Replacing says whether a change may replace the object in state.
func (o Object) Replacing() policy.Replacing {
	r := policy.Replacing{
		Allowed: o.Settings.Policy.ReplaceOnImmutable, Orphans: o.Settings.Deletion == removal.Orphan,
		Rules: kinds.For(o.Held.Ref.GroupKind()), Object: o.Held.Manifest,
	}
	if o.Settings.Policy.Ownership == intent.Patch {
		r.Allowed = new(false)
	}
	return r
}

// Keeping returns the facts on a deletion of the object in state. Both state and configuration must allow that.
func (o Object) Keeping() policy.Keeping {
	h := o.Held
	k := policy.Keeping{
		Departure: o.Departure, Argument: h.Settings.Deletion == removal.Keep || o.Settings.Deletion == removal.Keep,
		Permanent:   kinds.IsPermanent(h.Ref) && h.Settings.Policy.Ownership != intent.Patch,
		Unconsented: o.SparesPrecious && policy.IsPrecious(h.Ref, h.Manifest),
	}
	if o.Declared != nil {
		k.Departure = policy.Replacement
	}
	if o.Settings.HeedsKeep {
		k.Asks = policy.AsksOf(h.Manifest).With(h.Asks)
	}
	return k
}

// removal returns the deletion of the object in state.
func (o Object) removal() removal.Request {
	h, s := o.Held, o.Settings
	request := removal.Request{
		Ref: h.Ref, UID: h.UID, Owner: o.Owner(), Namesake: h.Namesake, NeverWritten: h.NeverWritten, Writing: h.Settings.Policy, Baseline: h.Baseline,
		Keeping: o.Keeping(), HeedsKeep: s.HeedsKeep, Deletion: s.Deletion, AllowsLoss: s.AllowsLoss, TakesKept: s.AllowsLoss && !s.GuardsKept,
		Timeout: s.Timeouts.Delete, Conceal: o.Conceal,
	}
	if h.Unconfirmed {
		request.Confirm = h.Confirm
	}
	return request
}

// Foreign says why a live object is not the one in state, or returns "" if it is.
func (o Object) Foreign(live tree.Object) string { return o.removal().Foreign(live) }
