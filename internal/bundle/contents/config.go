package contents

import (
	"cmp"
	"errors"

	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart"
)

// A Config has the arguments of a kubernetes_bundle.
type Config struct {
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
}

// A Chart is the block of that name.
type Chart struct {
	Source      chart.Source
	Values, Set any
	APIVersions []string
	// Unknown means that some of it is not known yet.
	Unknown bool
}

// Release returns the inputs of the chart's render.
func (c *Config) Release() chart.Release {
	return chart.Release{
		Name: c.Name, Namespace: cmp.Or(c.Namespace, kinds.DefaultNamespace),
		Source: c.Chart.Source, Values: c.Chart.Values, Set: c.Chart.Set, APIVersions: c.Chart.APIVersions,
	}
}

// Check finds the faults that need neither the chart nor a cluster.
func (c *Config) Check() error {
	switch {
	case c.Chart == nil && c.Manifests == nil:
		return errors.New("it has neither manifests nor a chart block. Give one, or both")
	case c.Chart == nil || c.Chart.Unknown:
		return nil
	}
	return c.Release().Check()
}

// A HookMode is a value of the argument hooks.
type HookMode string

// What a bundle does with the hooks among its manifests.
const (
	HooksRun       HookMode = "run"
	HooksSkip      HookMode = "skip"
	HooksAsObjects HookMode = "objects"
)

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
	// Deletion means that it is not known which objects are kept.
	Deletion bool
	// Settings means that nothing can be tried out.
	Settings bool
}
