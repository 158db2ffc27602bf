package change

import (
	"terraform-provider-kubernetes/internal/bundle/operation"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/hook"
)

// The attribute deletions says when each object is deleted. Terraform rejects a second plan that differs from
// the first, so it is an upper bound that rests on state and configuration alone.

// WhenDeleted is for an object that the bundle holds after the apply.
func (s *Set) WhenDeleted(o *Object) policy.When {
	switch {
	case o.IsHook && o.Item != nil && o.Item.IsDeleteHook():
		return policy.RunsInDestroy
	case o.IsHook && o.LeftoverStep().Action == policy.None:
		return policy.Never
	case o.IsHook:
		return policy.WhenDeleted(o.hookKeeping(policy.Destroy))
	case o.Item == nil:
		return policy.WhenDeleted(o.Keeping())
	}
	k := policy.Keeping{Argument: o.Settings.Keeps(), Permanent: kinds.IsPermanent(o.Ref)}
	if o.Settings.HeedsKeep {
		if k.Asks = policy.AsksOf(o.Manifest()); o.Held != nil && !s.IsCreate {
			// What someone else has annotated stays.
			seen := o.Held.Asks
			k.Asks = k.Asks.With(seen.Without(policy.AsksOf(o.Held.Manifest)))
		}
	}
	return policy.WhenDeleted(k)
}

// AtRest returns the attribute for a state, which says what a destroy would delete.
func (s *Set) AtRest(objects map[string]string) map[string]string {
	deletions := make(map[string]string, len(objects))
	for _, o := range s.All() {
		if _, isHeld := objects[o.Key]; isHeld {
			deletions[o.Key] = string(s.WhenDeleted(o))
		}
	}
	return deletions
}

// Departures returns the entries for the keys that an update takes out of the bundle.
func (s *Set) Departures() map[string]policy.When {
	departures := map[string]policy.When{}
	add := func(key string, goes bool) {
		if departures[key] = policy.Never; goes {
			departures[key] = policy.InThisApply
		}
	}
	for _, o := range s.Leaving {
		add(o.Key, o.Leaving().Action == policy.Delete)
	}
	for _, o := range s.FormerHooks {
		if o.Left.ID != "" && !o.Left.Gone && o.LeftoverStep().Action == policy.Delete {
			add(o.Key, true)
		}
	}
	for _, o := range s.Hooks {
		if o.Stored != nil && o.Stored.Key != o.Key && o.IsDisposable() && s.mayRun(o.Item.Hook) {
			// It has become a hook, whose runs delete it.
			add(o.Stored.Key, true)
		}
	}
	return departures
}

// mayRun reports whether an update may run a hook.
func (s *Set) mayRun(h *hook.Hook) bool {
	if s.Prior.Owed() == operation.Install {
		return h.RunsAt(hook.PreInstall, hook.Sync, hook.PostInstall)
	}
	return h.RunsAt(hook.PreUpgrade, hook.Sync, hook.PostUpgrade)
}
