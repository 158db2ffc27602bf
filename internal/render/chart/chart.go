// Package chart turns a Helm chart into manifests, with Helm's own engine. It decides nothing about a cluster's
// objects, and none of Helm's types leave it.
package chart

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"sync"
	"time"

	"github.com/opencontainers/go-digest"
	"k8s.io/apimachinery/pkg/version"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart/source"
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
	// Succession repeats a render of which only the revision is known, with the values that the cluster holds.
	Succession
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
	next := &Render{Arguments: release.digest(values), Revision: 1, At: time.Now()}
	var known digest.Digest
	if previous == nil {
		previous = &Render{Revision: 1}
	}
	switch why {
	case Upgrade:
		next.Revision = previous.Revision + 1
	case Repair:
		next.Revision, next.At, known = previous.Revision, previous.At, previous.Content
	case Succession:
		next.Revision = previous.Revision
	}
	loaded, content, err := source.Loader{Logins: r.Logins}.Load(ctx, release.Source, known)
	if err != nil {
		return nil, err
	}
	next.Content, next.Chart = content, metadataOf(loaded)
	j := &job{release: release, chart: loaded, values: values, previous: previous, next: next, why: why}
	j.lookups = &lookups{cluster: cluster, release: release, previous: previous, answers: map[kinds.Ref][]tree.Object{}}
	if err := j.run(ctx); err != nil {
		return nil, j.explain(ctx, err)
	}
	return next, nil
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
	content, err := source.LocalDigest(r.Source.Name)
	if err != nil {
		return false, fmt.Errorf("cannot load %s: %w", r.Source, err)
	}
	return content != last.Content, nil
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
