package change

import (
	"cmp"

	"k8s.io/apimachinery/pkg/util/rand"

	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/wait"
	"terraform-provider-kubernetes/internal/render/hook"
	"terraform-provider-kubernetes/internal/tree"
)

// hookKeeping returns the facts on deleting the object of a hook.
func (o *Object) hookKeeping(departure policy.Departure) policy.Keeping {
	k := policy.Keeping{
		Departure: departure, Argument: o.Settings.Keeps() || o.Item == nil && o.Held.Settings.Keeps(),
		Unconsented: kinds.For(o.Ref.GroupKind()).HoldsData(o.Manifest()),
	}
	if o.Settings.HeedsKeep {
		k.Asks = policy.AsksOf(o.Manifest())
	}
	return k
}

func (o *Object) runsToAnEnd() bool { return kinds.For(o.Ref.GroupKind()).RunsToAnEnd }

// IsDisposable reports whether a hook's object may be deleted for the hook's sake. Any other is updated.
// A Job or a Pod runs only when it is created, and so is never kept from that.
func (o *Object) IsDisposable() bool {
	return o.Twin == nil && (o.runsToAnEnd() || policy.WhyStays(o.hookKeeping(policy.Replacement)) == "")
}

// RunStep returns the step of one run of a hook.
func (o *Object) RunStep() step.Step {
	return step.Step{Action: policy.Replace, Rerun: o.IsDisposable() && (o.Item.Hook.IsDeletedBy(hook.BeforeCreation) || o.runsToAnEnd())}
}

// LeftoverStep says what becomes of the object that a hook has left, once the bundle has that hook no longer.
// Its action is None for an object that is none of the hook's business.
func (o *Object) LeftoverStep() step.Step {
	why := policy.WhyStays(o.hookKeeping(o.Departure))
	if o.Twin != nil || why == "" && policy.IsPrecious(o.Ref, o.Manifest()) {
		// A Secret stays, and does not keep its Namespace.
		return step.Step{Action: policy.None}
	}
	return step.Step{Action: policy.Decide(policy.Facts{Exists: true, Kept: why != ""}), Reason: cmp.Or(string(why), "its hook has gone")}
}

// Run returns the write of one run of a hook, under the name that it has in that run.
func (o *Object) Run() step.Object {
	run := step.Object{Declared: new(*o.Declared), Settings: o.Settings, IsHook: true, Succeeds: o.Declared.Stamp.NamesTheSame, Conceal: o.Conceal}
	s, logs := &run.Settings, cmp.Or(o.Settings.Wait, &wait.Spec{}).Logs
	s.HeedsKeep, s.Policy.ReplaceOnImmutable, s.Wait = false, new(o.IsDisposable()), nil
	if o.IsDisposable() {
		s.Deletion = removal.Background
	}
	if o.runsToAnEnd() {
		s.Wait = &wait.Spec{Completed: true, Logs: logs}
	} else if o.Item.Hook.Dialect == hook.Argo {
		s.Wait = &wait.Spec{Ready: true, Logs: logs}
	}
	if o.Item.IsGenerated {
		// This is how the server generates a name. It would not do so for an apply.
		const longestPrefix, suffix = 58, 5
		name := o.Ref.Name[:min(len(o.Ref.Name), longestPrefix)] + rand.String(suffix)
		run.Declared.Manifest = tree.Edited(o.Manifest(), []tree.Edit{{Path: kinds.NamePath, Value: name}})
	}
	return run
}

// Leftover returns what a hook may have left in the cluster. No refresh reads that, and a killed apply may
// have made it again, so only its stamp tells whose it is.
func (s *Set) Leftover(o *Object, left state.Record) step.Object {
	owner := policy.Owner{Stamp: s.Stamp}
	if !s.IsReplaced {
		owner.Succeeds = s.Stamp.NamesTheSame
	}
	leftover := step.Object{Settings: o.Settings, IsHook: true, Departure: o.Departure, Succeeds: owner.Succeeds, Conceal: o.Conceal}
	if o.runsToAnEnd() {
		leftover.Settings.Deletion, leftover.Settings.HeedsKeep = removal.Background, false
	}
	leftover.Held = &step.Held{Settings: leftover.Settings, Ref: left.Ref(), Stamp: s.Stamp, Manifest: o.Manifest(), Unconfirmed: true, Confirm: claimedBy(owner)}
	if s.IsDestroy {
		// An apply in another cluster runs its hooks anew there.
		leftover.Held.Cluster = left.Cluster
	}
	return leftover
}

// LastRun returns the record of a hook that has not run in this apply.
func (s *Set) LastRun(o *Object) state.Record {
	left := o.Left
	if left.Behind = false; s.IsCreate {
		left.UID = ""
	}
	return left
}
