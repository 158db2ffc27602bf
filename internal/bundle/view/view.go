package view

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"terraform-provider-kubernetes/internal/bundle/contents"
	"terraform-provider-kubernetes/internal/bundle/outline"
	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report/mask"
	"terraform-provider-kubernetes/internal/tree"
)

// A Side is a configuration or a state, with what it declares. Its resource is nil if there is none.
type Side struct {
	*state.Resource
	Contents *contents.Contents
}

// A Bundle knows what may be shown of the objects of one change.
type Bundle struct {
	config  Side
	secrets *mask.Secrets
	// isOutlined is nil while that is unknown.
	isOutlined *bool
	// isRenderedAnew means that the chart has been rendered at another time than for the state.
	isRenderedAnew bool
}

// New takes the provider's argument outline, which is nil while it is unknown.
func New(prior, config Side, outlines *bool) *Bundle {
	was, is := prior.Contents.Render, config.Contents.Render
	return &Bundle{
		config: config, secrets: mask.NewSecrets(config.maskSource(), prior.maskSource()), isOutlined: cmp.Or(config.Outline, outlines),
		isRenderedAnew: was != nil && is != nil && !is.At.Equal(was.At),
	}
}

func (s Side) maskSource() mask.Source {
	if s.Resource == nil {
		return mask.Source{}
	}
	source := mask.Source{Listed: s.SensitiveValues, Texts: map[string][]tree.Object{}}
	if s.Chart != nil {
		source.Given = s.Release().Texts
	}
	for _, it := range s.Contents.Items {
		source.Texts[it.Text] = append(source.Texts[it.Text], it.Manifest)
	}
	return source
}

// IsKnown reports whether the arguments are known that say what is shown.
func (b *Bundle) IsKnown() bool { return !b.config.Unknown.Masks && b.isOutlined != nil }

// A Subject is one object of a change.
type Subject struct {
	step.Object
	Ref kinds.Ref
	// Item is nil for an object that leaves.
	Item *contents.Item
	// Record is what state has of it.
	Record state.Record
}

// An Object knows what may be shown of a subject.
type Object struct {
	bundle  *Bundle
	subject Subject
	masker  mask.Masker
}

// Of returns the view of one object.
func (b *Bundle) Of(s Subject) Object {
	options := mask.Options{Ref: s.Ref, All: b.config.HideValues, WasMasked: s.Record.Masked}
	if s.Item == nil {
		options.Fields = s.Held.Settings.Policy.SensitiveFields
	} else {
		options.Text, options.Rendered = s.Item.Text, s.Item.Rendered
		options.Fields = slices.Concat(s.Settings.Policy.SensitiveFields, s.Item.Marks.Masked())
	}
	return Object{bundle: b, subject: s, masker: b.secrets.Masker(options)}
}

// manifests returns the configured manifest, and that in state, as far as the object has them.
func (o Object) manifests() (manifests []tree.Object) {
	if o.subject.Declared != nil {
		manifests = append(manifests, o.subject.Declared.Manifest)
	}
	if o.subject.Held != nil {
		manifests = append(manifests, o.subject.Held.Manifest)
	}
	return manifests
}

// Conceal keeps the secrets of the object's manifests out of messages.
func (o Object) Conceal(ctx context.Context) {
	for _, manifest := range o.manifests() {
		o.masker.Conceal(ctx, manifest)
	}
}

// ConcealLive does the same for the object as the cluster has it.
func (o Object) ConcealLive(ctx context.Context, live tree.Object) {
	o.masker.ConcealLive(ctx, live, o.manifests()...)
}

// Covers reports whether a path of the declared manifest is masked.
func (o Object) Covers(path tree.Path) bool {
	return o.masker.Covers(o.subject.Declared.Manifest, path)
}

// EverMasked returns [state.Record.Masked] for the object with one of its manifests.
func (o Object) EverMasked(manifest tree.Object) bool { return o.masker.EverMasked(manifest) }

// IsOutlined reports whether the entry is shortened.
func (o Object) IsOutlined() bool { return contents.IsSet(o.bundle.isOutlined) }

// Shown returns a manifest as its entry has it, with the edits that say how the live object differs.
// Masks come first, so that no digest is of a secret.
func (o Object) Shown(manifest tree.Object, revisions map[string]int, drift []tree.Edit) tree.Object {
	masked := o.masker.Shown(manifest, revisions, drift)
	if o.IsOutlined() {
		masked = outline.Of(masked)
	}
	if it := o.subject.Item; it != nil && it.InCRDs && o.subject.Settings.Keeps() {
		masked = maps.Clone(masked)
		masked[keptKey] = "it is from the chart's crds/ folder"
	}
	return masked
}

// Revisions returns the counters of the masks once the declared manifest is applied over that in state.
func (o Object) Revisions() map[string]int {
	s := o.subject
	before := s.Held.Manifest
	if o.bundle.isRenderedAnew && len(s.Item.Marks.Timed) > 0 {
		// All that depends on the time counts as changed, since it may change between Terraform's two plans.
		before = tree.Copy(before)
		for _, path := range s.Item.Marks.Timed {
			for _, place := range tree.Find(path.Get(before), tree.IsScalar) {
				path.Child(place...).Set(before, "earlier")
			}
		}
	}
	return o.masker.Revise(s.Record.Revisions, before, s.Declared.Manifest)
}
