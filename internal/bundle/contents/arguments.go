package contents

import (
	"cmp"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/preview"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/wait"
	"terraform-provider-kubernetes/internal/manifest/forecast"
	"terraform-provider-kubernetes/internal/tree"
)

// Arguments are those that apply to each object. What is not set is zero or nil.
type Arguments struct {
	Ownership          intent.Ownership
	Deletion           removal.Policy
	AllowsLoss         *bool
	ReplaceOnImmutable *bool
	ForceConflicts     *bool
	RevertManualEdits  *bool
	RunOnce            *bool
	Restart            *bool
	ObjectFields       forecast.Selection
	Skip               *bool
	Wave               *int
	ComputedFields     tree.Paths
	SensitiveFields    tree.Paths
	Wait               *wait.Spec
	Timeouts           step.Timeouts
}

// An Override has other arguments for the objects that match all of the names that it sets.
type Override struct {
	Kind, Name, Namespace string
	Arguments             Arguments
}

// Matches reports whether the override applies to an object.
func (o Override) Matches(ref kinds.Ref) bool {
	return (o.Kind == "" || o.Kind == ref.Kind || o.Kind == ref.GroupKind().String()) &&
		(o.Name == "" || o.Name == ref.Name) && (o.Namespace == "" || o.Namespace == ref.Namespace)
}

// under returns the arguments, each overridden by that of later if later sets it.
func (a Arguments) under(later Arguments) Arguments {
	if later.ComputedFields != nil {
		a.ComputedFields = later.ComputedFields
	}
	if later.SensitiveFields != nil {
		a.SensitiveFields = later.SensitiveFields
	}
	if later.ObjectFields != nil {
		a.ObjectFields = later.ObjectFields
	}
	a.Ownership, a.Deletion, a.AllowsLoss = cmp.Or(later.Ownership, a.Ownership), cmp.Or(later.Deletion, a.Deletion), cmp.Or(later.AllowsLoss, a.AllowsLoss)
	a.ReplaceOnImmutable, a.RunOnce = cmp.Or(later.ReplaceOnImmutable, a.ReplaceOnImmutable), cmp.Or(later.RunOnce, a.RunOnce)
	a.ForceConflicts, a.RevertManualEdits = cmp.Or(later.ForceConflicts, a.ForceConflicts), cmp.Or(later.RevertManualEdits, a.RevertManualEdits)
	a.Wait, a.Timeouts = cmp.Or(later.Wait, a.Wait), cmp.Or(later.Timeouts, a.Timeouts)
	a.Skip, a.Wave, a.Restart = cmp.Or(later.Skip, a.Skip), cmp.Or(later.Wave, a.Wave), cmp.Or(later.Restart, a.Restart)
	return a
}

// IsSet reports whether an optional flag is true.
func IsSet(flag *bool) bool { return flag != nil && *flag }

// OverridesOf returns what the overrides that match an object set.
func (c *Config) OverridesOf(ref kinds.Ref) (a Arguments) {
	for _, override := range c.Overrides {
		if override.Matches(ref) {
			a = a.under(override.Arguments)
		}
	}
	return a
}

// ArgumentsOf returns those of the bundle under those of the overrides that match an object.
func (c *Config) ArgumentsOf(ref kinds.Ref) Arguments { return c.Arguments.under(c.OverridesOf(ref)) }

// habitsOf returns the arguments that a manifest implies, since install files count on the habits of kubectl and Helm.
func habitsOf(ref kinds.Ref, manifest tree.Object) (implied Arguments) {
	if deletesItself := kinds.For(ref.GroupKind()).DeletesItself; deletesItself != nil && deletesItself(manifest) {
		implied.RunOnce = new(true)
	}
	if policy.AsksOf(manifest).Always {
		implied.Deletion = removal.Keep
	}
	return implied
}

// SettingsOf takes the provider's arguments, then the bundle's, then what the manifest asks for, and then each override that matches.
func (c *Config) SettingsOf(provider step.Options, ref kinds.Ref, manifest tree.Object) step.Settings {
	overridden := c.OverridesOf(ref)
	a := c.Arguments.under(habitsOf(ref, manifest)).under(overridden)
	return step.Settings{
		Policy: intent.Policy{
			Manager: intent.DefaultManager, Ownership: cmp.Or(a.Ownership, intent.Create), Ignored: provider.Ignored,
			ForceConflicts: IsSet(a.ForceConflicts), RevertManualEdits: IsSet(a.RevertManualEdits),
			ComputedFields: a.ComputedFields, SensitiveFields: a.SensitiveFields, ReplaceOnImmutable: a.ReplaceOnImmutable,
		},
		Deletion: cmp.Or(a.Deletion, removal.Background), HeedsKeep: overridden.Deletion == "",
		AllowsLoss: *cmp.Or(a.AllowsLoss, &provider.AllowsLoss), GuardsKept: true,
		RunOnce: IsSet(a.RunOnce), Wait: a.Wait, Timeouts: a.Timeouts,
	}
}

// PathsOf returns the paths to check against an object's schema: those of the matching overrides that
// set a kind. The paths of other overrides may be meant for other kinds.
func (c *Config) PathsOf(ref kinds.Ref) []preview.NamedPaths {
	var named []preview.NamedPaths
	for _, override := range c.Overrides {
		if a := override.Arguments; override.Kind != "" && override.Matches(ref) {
			named = append(named, preview.NamedPaths{Argument: "computed_fields", Paths: a.ComputedFields},
				preview.NamedPaths{Argument: "sensitive_fields", Paths: a.SensitiveFields}, preview.NamedPaths{Argument: "wait.fields", Paths: a.Wait.Paths()},
				preview.NamedPaths{Argument: "object_fields", Paths: tree.Paths(a.ObjectFields)})
		}
	}
	return named
}
