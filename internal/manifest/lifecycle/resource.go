package lifecycle

import (
	"context"

	"terraform-provider-kubernetes/internal/engine/preview"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/manifest/forecast"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/report/mask"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// Settings are a resource's arguments besides its manifests, with their defaults.
type Settings struct {
	step.Settings
	// OwnConsent is allow_data_loss as set on the resource, or nil.
	OwnConsent   *bool
	ObjectFields forecast.Selection
	// Unknown means that some setting that shapes the plan is not known yet.
	Unknown bool
	// KeysUnknown means that, in addition, the keys of object depend on that setting.
	KeysUnknown bool
}

// Defaults are the settings of a resource that sets none.
var Defaults = Settings{Settings: step.Settings{Policy: intent.Policy{Manager: intent.DefaultManager, Ownership: intent.Create}, Deletion: removal.Background}}

// A Resource is one kubernetes_manifest: its configuration, its plan or its state.
type Resource struct {
	Settings
	// Manifest is an object or unknown. In state that has just come from another
	// provider it may be nil, for the first refresh to fill.
	Manifest any
	// Defaults are those of the provider that the object gets. In state they have its drift, as the manifest has.
	Defaults intent.Defaults
	// IsText means that the manifest was read from YAML or JSON.
	IsText bool
	// Respelled are the places in either manifest whose values YAML has read from another spelling.
	Respelled tree.Paths
	// NewForm means, in a configuration, that Terraform reaches the manifest's values
	// by other paths than in state: as text, say, or through a map in place of an object.
	NewForm bool
	// WasUnknown means, in a configuration, that an earlier plan did not know the manifest's name or form.
	// WasWhollyUnknown means that it knew nothing of the manifest.
	WasUnknown, WasWhollyUnknown bool
	// WriteOnly is only ever in a configuration.
	WriteOnly        any
	WriteOnlyVersion any
	Outputs          forecast.Outputs
	Memory           Memory

	// ownObjectFields is object_fields as set on the resource. Only these paths are checked against the
	// kind, because the provider's default is meant for all kinds.
	ownObjectFields tree.Paths
}

// manifest returns nil while the manifest is unknown.
func (r *Resource) manifest() tree.Object {
	manifest, _ := r.Manifest.(tree.Object)
	return manifest
}

// whole returns the manifest with the defaults.
func (r *Resource) whole() tree.Object { return r.Defaults.In(r.manifest()) }

// Ref names the object that a state stands for.
func (r *Resource) Ref() kinds.Ref {
	object, _ := r.Outputs.Object.(tree.Object)
	if r.Outputs.SensitiveObject != nil {
		object = r.Outputs.Joined()
	}
	seen, declared := kinds.RefOf(object), kinds.RefOf(r.manifest())
	if seen.Name == "" {
		return declared
	}
	if declared.APIVersion != "" {
		seen.APIVersion = declared.APIVersion
	}
	return seen
}

// HasManifest reports whether a configuration has the same manifest as a state, but for nulls that say nothing.
func (r *Resource) HasManifest(config *Resource) bool {
	isEqual := tree.Equal(r.Manifest, config.Manifest)
	if isEqual && r.IsText == config.IsText {
		return true
	}
	return (isEqual || tree.Equal(tree.WithoutNulls(r.Manifest), tree.WithoutNulls(config.Manifest))) && r.Memory.HasNulls(r.manifest(), config.meant())
}

// meant returns the whole manifest without the nulls of an HCL object, which stand for "not set".
func (r *Resource) meant() tree.Object {
	if r.IsText {
		return r.whole()
	}
	return tree.WithoutNulls(r.whole())
}

// held returns a state as the starting point of a change to a configuration.
func (r *Resource) held(config *Resource) *step.Held {
	seen := r.Outputs.Joined()
	return &step.Held{
		Record: r.Memory.Record, Settings: r.Settings.Settings, Ref: r.Ref(), UID: kinds.UID(seen), Stamp: r.Memory.Stamp,
		Manifest: r.whole(), Seen: seen, Partial: true, LacksOnlyFreeText: r.Memory.ObjectFields == nil, HasStatus: config.showsStatus(),
		// Private state cannot mark that, because Terraform may send none to the delete of a tainted resource.
		Unconfirmed: kinds.UIDPath.Get(seen) == "",
	}
}

// declared returns what a configuration asks for. Prior is nil on create.
func (r *Resource) declared(prior *Resource) *step.Declared {
	return &step.Declared{
		Manifest: r.meant(), WriteOnly: r.WriteOnly, WriteOnlyDue: writeOnlyIsDue(prior, r), Unknown: r.Unknown || tree.HasUnknown(r.WriteOnlyVersion),
		Respelled: r.Respelled,
		Paths: []preview.NamedPaths{
			{Argument: "computed_fields", Paths: r.Policy.ComputedFields}, {Argument: "sensitive_fields", Paths: r.Policy.SensitiveFields},
			{Argument: "object_fields", Paths: r.ownObjectFields}, {Argument: "wait.fields", Paths: r.Wait.Paths()},
		},
	}
}

func (r *Resource) showsStatus() bool { return r.Wait != nil || r.ObjectFields.Reaches(kinds.Status) }

// view says how the resource's attributes show an object.
func (r *Resource) view(kind morph.Kind, declared, writeOnly tree.Object) forecast.View {
	return forecast.View{
		Kind: kind, Declared: declared, Sensitive: r.Policy.Sensitive(kind), WriteOnly: writeOnly,
		Status: r.showsStatus(), Fields: r.ObjectFields,
	}
}

// guarded returns the places of the manifest at which the provider promises to print no sensitive value.
func (r *Resource) guarded() tree.Paths {
	kind := r.Ref().GroupKind()
	if r.ObjectFields != nil || len(r.Policy.SensitiveFields) > 0 || kinds.For(kind).Sensitive != nil {
		return tree.Paths{nil}
	}
	return kinds.FreeText(kind, r.manifest())
}

// conceal keeps out of messages what the resource's attributes do not show.
func (r *Resource) conceal(ctx context.Context) {
	report.Conceal(ctx, r.Outputs.SensitiveObject)
	mask.ConcealFreeText(ctx, r.whole())
	if r.ObjectFields != nil {
		report.ConcealEchoes(ctx)
	}
}

func (r *Resource) viewOf(c *intent.Change) forecast.View {
	return r.view(c.Kind, c.Declared, c.WriteOnly.Outline)
}

// writeOnlyIsDue reports whether manifest_wo must be sent. It goes by manifest_wo_version, since state
// holds nothing to compare the values with.
func writeOnlyIsDue(prior, config *Resource) bool {
	return prior == nil || !tree.Equal(prior.WriteOnlyVersion, config.WriteOnlyVersion) || prior.Memory.WriteOnlyPending ||
		prior.Memory.WriteOnly == nil && config.WriteOnly != nil
}

// isAsLastApplied reports whether the configuration is the one that was last applied, so that an
// update would only undo drift.
func isAsLastApplied(prior, config *Resource) bool {
	return prior.Memory.Applied != "" && prior.Memory.Applied == intent.Fingerprint(config.whole()) &&
		prior.Policy.Manager == config.Policy.Manager && prior.Policy.Ownership == config.Policy.Ownership && !writeOnlyIsDue(prior, config)
}
