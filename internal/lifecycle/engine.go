package lifecycle

import (
	"errors"
	"regexp"
	"slices"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/tree"
)

// ErrClusterUnknown is what [Options.Connect] returns while the provider's
// configuration depends on something that the apply will create.
var ErrClusterUnknown = errors.New("the provider's configuration is not known until apply")

// Options configure an [Engine].
type Options struct {
	// Connect returns the cluster's client. It is called for each use, so that
	// a configuration that needs no cluster needs no connection either.
	Connect func() (*cluster.Client, error)
	// Drift is ignored in the annotations and labels whose keys match these.
	IgnoreAnnotations []*regexp.Regexp
	IgnoreLabels      []*regexp.Regexp
}

// An Engine serves one run of Terraform against one cluster. It is safe for concurrent use.
type Engine struct {
	options Options
	run     run
}

// New returns an engine that has seen nothing yet.
func New(options Options) *Engine {
	return &Engine{options: options}
}

// ignores reports whether path is an annotation or label that the provider ignores, at any depth.
func (e *Engine) ignores(path tree.Path) bool {
	if len(path) < 3 || path[len(path)-3] != tree.Key("metadata") {
		return false
	}
	patterns := map[tree.Step][]*regexp.Regexp{
		tree.Key("annotations"): e.options.IgnoreAnnotations,
		tree.Key("labels"):      e.options.IgnoreLabels,
	}[path[len(path)-2]]
	key, _ := path[len(path)-1].(tree.Key)
	return slices.ContainsFunc(patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(string(key)) })
}
