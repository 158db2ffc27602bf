package bundle

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"terraform-provider-kubernetes/internal/apply"
	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/intent"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/preview"
	"terraform-provider-kubernetes/internal/removal"
)

func (k *checker) checkWrite(ctx context.Context, m *member) error {
	e, ref := k.change.engine, m.item.ref
	config := intent.Config{Policy: m.settings.policy, Manifest: m.item.manifest}
	if err := cmp.Or(cluster.CheckSize(m.item.manifest), e.previewer.AgainstPlanned(ctx, config)); err != nil {
		return err
	}
	tried, err := k.tryOut(ctx, m)
	if exists, isTaken := errors.AsType[*preview.ExistsError](err); isTaken {
		return k.refuseExisting(exists)
	}
	if err := e.previewer.UnlessCurable(ctx, err, ref); err != nil || tried || m.isNew() || !k.change.removal(m).Deletes() {
		return err
	}
	prediction := intent.Prediction{Policy: m.settings.policy, Rules: kinds.For(ref.GroupKind()), Before: m.held.manifest, After: m.item.manifest}
	if atRisk := prediction.AtRisk(); len(atRisk) > 0 {
		preview.WarnOfRisk(ctx, m.ref(), atRisk)
	}
	return nil
}

// refuseExisting returns the error for an object that exists already. A single manifest only warns of
// that, but a bundle should write nothing unless it can write everything.
func (k *checker) refuseExisting(exists *preview.ExistsError) error {
	switch {
	case kinds.IsTerminating(exists.Live):
		return nil
	case kinds.StampOf(exists.Live).Bundle() != "":
		return exists
	}
	return errors.New(`it already exists, and the bundle did not make it. To take it over, set ownership = "adopt" on the bundle or in an override. ` +
		"If another resource manages it, take that one out of state with a removed block")
}

// tryOut reports whether the server has judged the write.
func (k *checker) tryOut(ctx context.Context, m *member) (bool, error) {
	e := k.change.engine
	if err := k.lookUp(ctx, m.item.ref); err != nil {
		return false, err
	}
	request, err := k.change.request(ctx, m)
	if err != nil {
		return false, err
	}
	w, err := e.applier.Prepare(ctx, request)
	if err != nil {
		return false, err
	}
	if other, isTwice := k.resolved.LoadOrStore(w.Target.Ref.Identity(), m); isTwice {
		first, _ := other.(*member)
		return false, declaredTwice(m.item, first.item)
	}
	preview.WarnOfPaths(ctx, w.Target.Kind, k.ownPaths(m)...)
	if w.Change.HasUnknowns() || k.change.config.Unknown.Settings {
		return false, nil
	}
	upgrade := preview.Upgrade{DataLoss: m.settings.dataLoss, Rewritten: func(identity kinds.Identity) bool { return k.rewritten[identity] }}
	if request.Prior == nil {
		return true, k.tryCreate(ctx, preview.Creation{Writer: w, Upgrade: upgrade})
	}
	return k.tryUpdate(ctx, m, w, upgrade)
}

func (k *checker) lookUp(ctx context.Context, ref kinds.Ref) error {
	lookUp, _ := k.unserved.LoadOrStore(ref.GroupVersionKind(), sync.OnceValue(func() error {
		_, err := k.change.engine.applier.Cluster.Resolve(ctx, ref)
		return err
	}))
	return lookUp.(func() error)() //nolint:forcetypeassert // Nothing else is stored.
}

// ownPaths returns the paths to check against the member's schema: those of the matching overrides
// that set a kind. The paths of other overrides may be meant for other kinds.
func (k *checker) ownPaths(m *member) []preview.NamedPaths {
	var named []preview.NamedPaths
	for _, override := range k.change.config.Overrides {
		if a := override.Arguments; override.Kind != "" && override.matches(m.item.ref) {
			named = append(named, preview.NamedPaths{Argument: "computed_fields", Paths: a.ComputedFields},
				preview.NamedPaths{Argument: "sensitive_fields", Paths: a.SensitiveFields}, preview.NamedPaths{Argument: "wait.fields", Paths: a.Wait.Paths()})
		}
	}
	return named
}

func (k *checker) tryCreate(ctx context.Context, creation preview.Creation) error {
	k.change.engine.applier.Run.Object(creation.Writer.Target.Ref).CreatePlanned.Store(true)
	return k.change.engine.previewer.Create(ctx, creation)
}

func (k *checker) tryUpdate(ctx context.Context, m *member, w *apply.Writer, upgrade preview.Upgrade) (bool, error) {
	preview.WarnOfUnseen(ctx, w)
	if err := w.Change.CheckPlaceholders(w.Change.Prior.Seen); err != nil || !w.Change.Writes() {
		return true, err
	}
	if k.change.engine.applier.Run.Definition(m.item.ref).Pending {
		return false, nil
	}
	result, err := k.change.engine.previewer.Update(ctx, w, upgrade)
	immutable, isImmutable := errors.AsType[*apply.ImmutableError](err)
	if !isImmutable {
		return err == nil, err
	}
	result.Writer = w
	replacement := k.change.replacement(m, result, immutable)
	if err := replacement.Check(); err != nil {
		return true, err
	}
	replacement.Warn(ctx)
	return true, k.change.engine.gate.Ask(ctx, replacement.Removal)
}

func (c *change) replacement(m *member, result apply.Result, immutable *apply.ImmutableError) preview.Replacement {
	live := result.Before
	if result.HandedOver {
		// An earlier instance has made the object, and state knows nothing of it.
		live = result.After
		m = &member{settings: m.settings, held: &held{ref: result.Writer.Target.Ref, settings: m.settings, record: record{ID: result.Writer.Target.Ref.ImportID(), UID: kinds.UID(live)}}}
	}
	request := c.removal(m)
	if result.HandedOver {
		request.Stamp = kinds.StampOf(live)
	}
	return preview.Replacement{Writer: result.Writer, Immutable: immutable, Live: live, Removal: request, Keeps: m.settings.deletion == removal.Keep}
}
