// Package chart turns a Helm chart into manifests, with Helm's own engine. It decides nothing about a cluster's
// objects, and none of Helm's types leave it.
package chart

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"sync"

	"github.com/opencontainers/go-digest"
	"k8s.io/apimachinery/pkg/version"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart/source"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// A Source says where a chart is.
type Source = source.Source

// A Login says how to get at a repository.
type Login = source.Login

// A Release is a chart with all that a configuration says about it.
type Release struct {
	Name, Namespace string
	Source          Source
	// Values is an object, a YAML text, or a list of these.
	Values any
	// Set is a list of objects with name, value and type.
	Set         any
	APIVersions []string
}

// A Cluster is what templates can ask about.
type Cluster interface {
	// Capabilities returns the server's version, and its APIs as group/version and group/version/Kind.
	Capabilities(ctx context.Context) (version.Info, []string, error)
	// Lookup returns the object that ref names, if it exists, or all of the kind if ref has no name.
	Lookup(ctx context.Context, ref kinds.Ref) ([]tree.Object, error)
	// Owns reports whether a live object belongs to the release.
	Owns(live tree.Object) bool
	// Existing returns, for each of the release's own objects, the live one or nil.
	Existing(ctx context.Context, refs []kinds.Ref) ([]tree.Object, error)
}

// An Occasion is the reason for a render.
type Occasion int

const (
	// Install renders the first revision.
	Install Occasion = iota
	// Upgrade renders the next one.
	Upgrade
	// Repair repeats the previous render with new answers to its lookups.
	Repair
	// Succession repeats a render of which only Revision and Resolved are known, with the values that the cluster holds.
	Succession
	// Takeover repeats the render that Helm has recorded, as far as the inputs allow.
	Takeover
)

// A Renderer renders the charts of one run. It is safe for concurrent use.
type Renderer struct {
	Logins []Login
	// LoginsUnknown means that no repository can be asked yet.
	LoginsUnknown bool
}

// ErrLoginsUnknown puts a render off until apply.
var ErrLoginsUnknown = errors.New("the provider's chart_repository blocks are not known yet")

// Helm logs its warnings with the values that they are about.
var silenceHelm = sync.OnceFunc(func() { log.SetOutput(io.Discard) })

// Render renders a release. previous is its last render, or nil.
func (r Renderer) Render(ctx context.Context, release Release, cluster Cluster, previous *Render, why Occasion) (*Render, error) {
	silenceHelm()
	values, err := release.values()
	if err = cmp.Or(release.Source.Check(), err); err != nil {
		return nil, err
	}
	if r.LoginsUnknown && !release.Source.IsLocal() {
		return nil, ErrLoginsUnknown
	}
	if previous == nil {
		previous = &Render{Revision: 1}
	}
	from, settled, known := release.Source, release.settledVersion(previous), digest.Digest("")
	from.Version = cmp.Or(settled, from.Version)
	if why == Repair {
		known = previous.Content
	}
	found, err := source.Finder{Logins: r.Logins}.Find(ctx, from, known)
	if err != nil {
		return nil, err
	}
	next, err := order{Release: release, Package: found, Previous: parcelOf(previous.withoutDefinitions()), Why: why}.place(ctx, cluster)
	if err != nil {
		return nil, err
	}
	if next.Arguments = release.digest(values); !from.IsLocal() {
		next.Wanted, next.Resolved = release.wanted(), cmp.Or(found.Version, settled, next.Chart.Version)
	}
	for _, warning := range next.Warnings {
		report.Warn(ctx, warning)
	}
	return next, nil
}

// wanted is a digest of the arguments that choose a version.
func (r Release) wanted() digest.Digest {
	from := r.Source.Pinned()
	return digestOf([]string{from.Name, from.Version, from.Digest})
}

// settledVersion returns the version that stays, or nothing if the repository is to be asked for one.
func (r Release) settledVersion(previous *Render) string {
	from := r.Source.Pinned()
	switch {
	case from.IsLocal():
		return ""
	case previous.Wanted == r.wanted(), previous.Wanted == "" && previous.Resolved != "":
		return previous.Resolved
	case previous.isRecord() && from.Digest == "" && from.Name == previous.Chart.Name && from.Admits(previous.Chart.Version):
		return previous.Chart.Version
	}
	return ""
}

// Check finds the faults in the arguments that need no chart.
func (r Release) Check() error {
	_, err := r.values()
	return errors.Join(r.Source.Check(), err)
}

// Differs reports whether an input has changed since a render. If only a local chart cannot be read, the answer
// is no, with the error.
func (r Release) Differs(last *Render) (bool, error) {
	silenceHelm()
	if values, err := r.values(); err != nil || r.digest(values) != last.Arguments {
		return true, err
	}
	if !r.Source.IsLocal() {
		return false, nil
	}
	return r.Source.Differs(last.Fingerprint)
}

// digest covers what the values mean, and not how they are written. A local chart counts by its content alone,
// since its path may differ from one checkout to the next.
func (r Release) digest(values tree.Object) digest.Digest {
	from := r.Source
	if from.IsLocal() {
		from.Name = ""
	}
	inputs := []any{r.Name, r.Namespace, from.Repository, from.Name, from.Version, values, append([]string{}, r.APIVersions...)}
	// Stored digests lack these two. Set counts because its numbers are integers, which templates print differently.
	if items, _ := r.Set.([]any); len(items) > 0 || from.Digest != "" {
		inputs = append(inputs, len(items) > 0, from.Digest)
	}
	return digestOf(inputs)
}

func digestOf(v any) digest.Digest {
	text, _ := json.Marshal(v) //nolint:errchkjson // Plain values always encode.
	return digest.FromBytes(text)
}
