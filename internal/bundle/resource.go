package bundle

import (
	"cmp"

	"terraform-provider-kubernetes/internal/engine/preview"
	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/wait"
	"terraform-provider-kubernetes/internal/manifest/forecast"
	"terraform-provider-kubernetes/internal/tree"
)

// A Resource is one kubernetes_bundle: its configuration, its plan or its state.
type Resource struct {
	// Name is empty while it is unknown.
	Name      string
	Namespace string
	// CreateNamespace means that Namespace is made if it is missing. It is then no object of the bundle.
	CreateNamespace bool
	// Manifests is a text, an object or a list of these, any part of which may be unknown.
	Manifests any
	// Chart and Kustomization are nil if they are not set.
	Chart           *Chart
	Kustomization   any
	Arguments       Arguments
	Overrides       []Override
	SensitiveValues []string
	HideValues      bool
	// Outline is nil if it is not set.
	Outline *bool
	// Hooks is empty if it is not set.
	Hooks    HookMode
	Timeouts step.Timeouts
	Unknown  Unknowns

	// Objects has, in state, the JSON text of each object, by key.
	Objects map[string]string
	// UIDs has the known uids by the same keys.
	UIDs map[string]string
	// Live has the selected fields by key, and is nil without a selection.
	Live   tree.Object
	Memory Memory
}

// A HookMode is a value of the argument hooks.
type HookMode string

// What a bundle does with the hooks among its manifests.
const (
	HooksRun       HookMode = "run"
	HooksSkip      HookMode = "skip"
	HooksAsObjects HookMode = "objects"
)

func (r *Resource) hookMode() HookMode {
	if r.hasChart() {
		return cmp.Or(r.Hooks, HooksRun)
	}
	return cmp.Or(r.Hooks, HooksAsObjects)
}

// Unknowns says what a plan cannot tell, because an argument other than manifests is not known yet.
type Unknowns struct {
	// Keys means that the objects cannot be named.
	Keys bool
	// Render means that those of the chart cannot.
	Render bool
	// Selection means that it is not known which of them are skipped or are hooks.
	Selection bool
	// Masks means that it is not known yet which values must be masked.
	Masks bool
	// Live means that it is not known which fields are selected, and Restart which workloads are restarted.
	Live, Restart bool
	// Settings means that nothing can be tried out.
	Settings bool
}

// Arguments are those that apply to each object. What is not set is zero or nil.
type Arguments struct {
	Ownership          intent.Ownership
	Deletion           removal.Policy
	DataLoss           removal.Consent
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

func (o Override) matches(ref kinds.Ref) bool {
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
	a.Ownership, a.Deletion, a.DataLoss = cmp.Or(later.Ownership, a.Ownership), cmp.Or(later.Deletion, a.Deletion), cmp.Or(later.DataLoss, a.DataLoss)
	a.ReplaceOnImmutable, a.RunOnce = cmp.Or(later.ReplaceOnImmutable, a.ReplaceOnImmutable), cmp.Or(later.RunOnce, a.RunOnce)
	a.ForceConflicts, a.RevertManualEdits = cmp.Or(later.ForceConflicts, a.ForceConflicts), cmp.Or(later.RevertManualEdits, a.RevertManualEdits)
	a.Wait, a.Timeouts = cmp.Or(later.Wait, a.Wait), cmp.Or(later.Timeouts, a.Timeouts)
	a.Skip, a.Wave, a.Restart = cmp.Or(later.Skip, a.Skip), cmp.Or(later.Wave, a.Wave), cmp.Or(later.Restart, a.Restart)
	return a
}

func isSet(flag *bool) bool { return flag != nil && *flag }

// overridesOf returns what the overrides that match an object set.
func (r *Resource) overridesOf(ref kinds.Ref) (a Arguments) {
	for _, override := range r.Overrides {
		if override.matches(ref) {
			a = a.under(override.Arguments)
		}
	}
	return a
}

// habitsOf returns the arguments that a manifest implies, since install files count on the habits of kubectl and Helm.
func habitsOf(ref kinds.Ref, manifest tree.Object) (implied Arguments) {
	if deletesItself := kinds.For(ref.GroupKind()).DeletesItself; deletesItself != nil && deletesItself(manifest) {
		implied.RunOnce = new(true)
	}
	if kinds.HasKeepAnnotation(manifest) {
		implied.Deletion = removal.Keep
	}
	return implied
}

// settingsOf takes the bundle's arguments, then what the manifest asks for, and then each override that matches.
func (e *Engine) settingsOf(r *Resource, ref kinds.Ref, manifest tree.Object) step.Settings {
	overridden := r.overridesOf(ref)
	a := r.Arguments.under(habitsOf(ref, manifest)).under(overridden)
	return step.Settings{
		Policy: intent.Policy{
			Manager: intent.DefaultManager, Ownership: cmp.Or(a.Ownership, intent.Create), Ignored: e.steps.Ignored,
			ForceConflicts: isSet(a.ForceConflicts), RevertManualEdits: isSet(a.RevertManualEdits),
			ComputedFields: a.ComputedFields, SensitiveFields: a.SensitiveFields, ReplaceOnImmutable: a.ReplaceOnImmutable,
		},
		Deletion: cmp.Or(a.Deletion, removal.Background), HeedsKeep: overridden.Deletion == "",
		DataLoss: cmp.Or(a.DataLoss, e.steps.DataLoss, removal.Guarded),
		RunOnce:  isSet(a.RunOnce), Wait: a.Wait, Timeouts: a.Timeouts,
	}
}

// pathsOf returns the paths to check against an object's schema: those of the matching overrides that
// set a kind. The paths of other overrides may be meant for other kinds.
func (r *Resource) pathsOf(ref kinds.Ref) []preview.NamedPaths {
	var named []preview.NamedPaths
	for _, override := range r.Overrides {
		if a := override.Arguments; override.Kind != "" && override.matches(ref) {
			named = append(named, preview.NamedPaths{Argument: "computed_fields", Paths: a.ComputedFields},
				preview.NamedPaths{Argument: "sensitive_fields", Paths: a.SensitiveFields}, preview.NamedPaths{Argument: "wait.fields", Paths: a.Wait.Paths()},
				preview.NamedPaths{Argument: "object_fields", Paths: tree.Paths(a.ObjectFields)})
		}
	}
	return named
}
