package change

import (
	"cmp"
	"maps"
	"slices"

	"terraform-provider-kubernetes/internal/bundle/contents"
	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/bundle/view"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// A Pairer makes the sets of one run.
type Pairer struct {
	Steps  *step.Engine
	Reader *contents.Reader
	// Outline is the provider's argument. It is nil while it is unknown.
	Outline *bool
}

// Read returns what a state or a planned configuration declares.
func (p Pairer) Read(r *state.Resource) *contents.Contents {
	return p.Reader.Read(&r.Config, r.Render())
}

// Pair returns the change from a state, which may be nil, to a configuration. A refresh passes the state
// twice. So does a destroy, unless it has the configuration of a successor.
func (p Pairer) Pair(prior, config *state.Resource, situation Situation) *Set {
	s := &Set{Prior: prior, Config: config, Contents: p.Read(config), Situation: situation, Stamp: kinds.NewStamp(), defaults: p.Steps.Defaults}
	b := builder{Set: s, provider: p.Steps.Options, applied: &contents.Contents{Partial: true}}
	if prior == config {
		b.applied, s.defaults = s.Contents, prior.Memory.Defaults
	} else if prior != nil {
		b.applied = p.Read(prior)
	}
	if prior != nil {
		s.Stamp = cmp.Or(prior.Memory.Stamp, s.Stamp)
		b.compare()
	}
	s.Stamp = s.Stamp.InBundle(config.Namespace, config.Name)
	s.View = view.New(view.Side{Resource: prior, Contents: b.applied}, view.Side{Resource: config, Contents: s.Contents}, p.Outline)
	b.pair()
	b.order()
	for _, o := range s.All() {
		b.finish(o)
	}
	return s
}

// A builder fills in a set.
type builder struct {
	*Set
	provider step.Options
	// applied are the contents of the state.
	applied *contents.Contents
}

func (b builder) compare() {
	switch is, was := b.Contents, b.applied; {
	case is == was:
		b.SameManifests = !is.Partial
	case is.Hooks != was.Hooks:
		b.IsUpgrade = is.AreAnUpgradeOf(was)
	default:
		b.SameManifests = b.Prior.Namespace == b.Config.Namespace && is.DeclareTheSame(was)
		b.IsUpgrade = !b.SameManifests && (was.Partial || !maps.EqualFunc(is.Items, was.Items, contents.SameManifest))
	}
}

func (b builder) pair() {
	held, goesOn := b.holdings(), !b.IsDestroy || b.Prior != b.Config
	for _, it := range b.Contents.Items {
		if it.Hook == nil && goesOn {
			b.Declared = append(b.Declared, b.declare(held.claim(it), it))
		}
	}
	for _, it := range b.Contents.Items {
		if it.Hook != nil {
			b.Hooks = append(b.Hooks, b.declare(held.claimHook(it, goesOn), it))
		}
	}
	if b.Contents.Partial && goesOn {
		return
	}
	for _, o := range held.lasting {
		b.Leaving = append(b.Leaving, b.letGo(o, goesOn))
	}
	for _, o := range held.hooks {
		b.FormerHooks = append(b.FormerHooks, b.letGo(o, goesOn))
	}
	if b.IsDestroy && goesOn {
		// They are the successor's.
		b.Hooks = nil
	}
}

func (b builder) declare(o *Object, it *contents.Item) *Object {
	was, manifest, overridden := b.applied.Items[it.Key], b.defaults.In(it.Manifest), b.Config.OverridesOf(it.Ref)
	o.Key, o.Item, o.Phase, o.Wave, o.IsHook = it.Key, it, it.Phase, it.Wave, it.Hook != nil
	if o.Ref = it.Ref; o.Held != nil && !o.IsHook {
		// State knows whether the kind has a namespace.
		o.Ref = o.Held.Ref
		o.Ref.APIVersion = it.Ref.APIVersion
	}
	o.Settled = was != nil && (was == it || contents.SameManifest(was, it))
	o.Declared = &step.Declared{
		Manifest: manifest, Respelled: it.Respelled, Stamp: b.Stamp, Batched: true, Unknown: b.Config.Unknown.Settings, Paths: b.Config.PathsOf(it.Ref),
	}
	if b.configure(o, it.Ref, manifest); it.InCRDs {
		// As with Helm, it outlives the bundle.
		if o.Settings.Deletion = cmp.Or(overridden.Deletion, removal.Keep); b.TakesOver() {
			o.Settings.Policy.Ownership = intent.Adopt
		}
	}
	if !o.IsHook {
		o.Selection = overridden.ObjectFields
		b.countRestarts(o)
	}
	return o
}

// letGo gives an object that only state has the settings of the newest configuration.
func (b builder) letGo(o *Object, isPruned bool) *Object {
	o.Key, o.Ref, o.Phase, o.Wave = o.Stored.Key, o.Held.Ref, o.Stored.Phase, o.Stored.Wave
	if !kinds.BuiltIn(o.Ref.GroupKind().Group) {
		// Its operator may be among the workloads, wherever its CRD is.
		o.Phase = kinds.OwnKinds
	}
	was := b.applied.Items[o.Key]
	if o.Settled = was == nil; was != nil {
		// After a failed apply, the annotation that keeps the object may be in the manifests and not yet in the cluster.
		o.Held.Asks = o.Held.With(policy.AsksOf(was.Manifest))
	}
	b.configure(o, o.Ref, nil)
	o.Settings.HeedsKeep = o.Settings.HeedsKeep || o.Held.Settings.HeedsKeep
	switch {
	case b.IsReplaced:
		// The plan may have shown this as a pruning or as a destroy. Unless it is pruned, the successor's arguments are not known.
		o.Departure, o.SparesPrecious = policy.Replacement, !isPruned
	case isPruned:
		o.Departure = policy.Pruning
	}
	if o.IsHook && was != nil && was.IsDeleteHook() && o.LeftoverStep().Action == policy.Delete {
		// A destroy that fails stores nothing of the hooks that it has begun.
		o.Left.Gone = false
	}
	return o
}

func (b builder) configure(o *Object, ref kinds.Ref, manifest tree.Object) {
	o.Settings, o.Succeeds = b.Config.SettingsOf(b.provider, ref, manifest), b.succeeds
	own, whole := o.Settings.Timeouts, b.Config.Timeouts
	o.Limits = own
	o.Settings.Timeouts = step.Timeouts{Create: cmp.Or(own.Create, whole.Create), Update: cmp.Or(own.Update, whole.Update), Delete: cmp.Or(own.Delete, whole.Delete)}
}

// succeeds goes by what state knows. Without private state, only the name in state tells which objects a renamed bundle had.
func (b builder) succeeds(other kinds.Stamp) bool {
	return b.Inherits() && (other.NamesTheSame(b.Stamp) || other.NamesTheSame(b.Stamp.InBundle(b.Prior.Namespace, b.Prior.Name)))
}

func (b builder) finish(o *Object) {
	subject := view.Subject{Object: o.Object, Ref: o.Ref, Item: o.Item}
	if o.Stored != nil {
		subject.Record = o.Stored.Record
	}
	o.View = b.View.Of(subject)
	o.Conceal = o.View.ConcealLive
	if !o.IsHook {
		o.Due = o.Item != nil && b.isDue(o)
	} else if at := slices.IndexFunc(b.Lasting(), func(twin *Object) bool { return twin.Ref.Identity() == o.Ref.Identity() }); at >= 0 {
		o.Twin = b.Lasting()[at]
	}
}

func (b builder) isDue(o *Object) bool {
	switch h := o.Held; {
	case h == nil || h.Behind || h.Absent:
		return true
	case h.Gone:
		// New default labels are no reason to run it again.
		return !o.Settings.RunOnce || !o.Settled
	case b.IsCreate && !b.Prior.Memory.Refreshed:
		// The second plan of a replacement may have no state, and would then be the first to find the object gone.
		return true
	case b.IsCreate && (h.Failed || o.Selection != nil), b.HasNewSelection(o), b.Prior != b.Config && !tree.Equal(h.Manifest, o.Declared.Manifest):
		return true
	}
	return o.Stored.Drifted || o.IsDue() || b.Stamp != b.Prior.Memory.Stamp || o.Settings.Wait != nil && o.WaitIsDue()
}

// HasNewSelection reports whether state lacks the object's entry of live as it is selected now.
func (s *Set) HasNewSelection(o *Object) bool {
	return o.Selection != nil && (s.Prior.Live[o.Stored.Key] == nil || !o.Selection.Equal(s.Prior.OverridesOf(o.Item.Ref).ObjectFields))
}
