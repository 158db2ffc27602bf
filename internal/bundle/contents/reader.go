package contents

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/opencontainers/go-digest"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/lazy"
	"terraform-provider-kubernetes/internal/render/chart"
	"terraform-provider-kubernetes/internal/render/hook"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

// A Reader reads the bundles of one run. It is safe for concurrent use, and its zero value has read nothing yet.
type Reader struct {
	// These save work, since Terraform sends the same texts with every RPC.
	texts    lazy.Cache[string, []stream.Document]
	renders  lazy.Cache[string, *chart.Render]
	overlays lazy.Cache[digest.Digest, []result]
}

// Read takes the arguments, and the packed render of their chart or nil.
func (r *Reader) Read(config *Config, render []byte) *Contents {
	isHidden := config.Unknown.Keys || config.Unknown.Selection
	c := &Contents{Items: map[string]*Item{}, Partial: isHidden || config.Unknown.Render, Hooks: cmp.Or(config.Hooks, HooksAsObjects)}
	if config.Chart != nil || render != nil {
		c.Hooks = cmp.Or(config.Hooks, HooksRun)
	}
	work := reading{reader: r, config: config, contents: c}
	work.addChart(render)
	work.add(config.Manifests, "manifests")
	work.kustomize()
	work.sortAll()
	if c.Faults = errors.Join(work.faults...); isHidden {
		clear(c.Items)
	}
	return c
}

// Unpack returns a render from private state. It returns nil for nil.
func (r *Reader) Unpack(packed []byte) (*chart.Render, error) {
	if packed == nil {
		return nil, nil
	}
	render, err := r.renders.Remember(string(packed), func() (*chart.Render, error) { return chart.Unpack(packed) })
	if err != nil {
		return nil, fmt.Errorf("the chart in its private state is damaged: %w. Remove the resource from state and apply", err)
	}
	return render, nil
}

// Pack returns a render as private state holds it, and saves this run from unpacking it.
func (r *Reader) Pack(render *chart.Render) []byte {
	packed := render.Pack()
	_, _ = r.renders.Remember(string(packed), func() (*chart.Render, error) { return render, nil })
	return packed
}

// A reading turns the manifests of one bundle into contents.
type reading struct {
	reader   *Reader
	config   *Config
	contents *Contents
	found    []*Item
	faults   []error
}

// addChart comes first, so that a fault names the chart's object as the earlier one.
func (r *reading) addChart(packed []byte) {
	render, err := r.reader.Unpack(packed)
	if r.contents.Render = render; render == nil {
		r.faults = append(r.faults, err)
		return
	}
	for _, object := range render.Objects {
		earlier := len(r.found)
		r.addObject(object.Manifest, object.File)
		for _, found := range r.found[earlier:] {
			found.Text, found.InChart, found.InCRDs, found.Marks = "chart", true, object.InCRDs, object.Marks
			if !render.Unmarked {
				found.Rendered = found.Manifest
			}
		}
	}
}

func (r *reading) add(manifests any, origin string) {
	switch v := manifests.(type) {
	case nil:
	case tree.Unknown:
		r.contents.Partial = true
	case []any:
		for i, element := range v {
			r.add(element, fmt.Sprintf("%s[%d]", origin, i))
		}
	case tree.Object:
		r.addObject(tree.WithoutNulls(v), origin)
	case string:
		documents, err := r.reader.documentsOf(v)
		for _, fault := range report.Faults(err) {
			r.faults = append(r.faults, fmt.Errorf("in %s, %w", origin, fault))
		}
		for _, document := range documents {
			earlier := len(r.found)
			r.addObject(document.Object, fmt.Sprintf("%s, document %d, line %d", origin, document.Number, document.Line))
			for _, found := range r.found[earlier:] {
				found.Text, found.Respelled = origin, document.Respelled
			}
		}
	default:
		r.faults = append(r.faults, fmt.Errorf("%s must be a YAML or JSON text, an object, or a list of these, not %s", origin, tree.Describe(v)))
	}
}

func (r *Reader) documentsOf(text string) ([]stream.Document, error) {
	return r.texts.Remember(text, func() ([]stream.Document, error) {
		documents, err := stream.ReadAll(text)
		for i := range documents {
			documents[i].Object = kinds.WithoutIdleNulls(documents[i].Object)
		}
		return documents, err
	})
}

func (r *reading) addObject(object tree.Object, origin string) {
	ref := kinds.RefOf(object)
	r.contents.Written = append(r.contents.Written, object)
	items, isList := object["items"].([]any)
	switch {
	case isList && strings.HasSuffix(ref.Kind, "List") && ref.Name == "":
		r.add(items, origin+".items")
	case !kinds.IsNamed(object) || ref.Name == "" && (tree.IsUnknown(object["items"]) || tree.IsUnknown(generateName.Get(object))),
		r.contents.Hooks != HooksAsObjects && hook.IsUnknown(object):
		r.contents.Partial = true
	default:
		r.found = append(r.found, &Item{Manifest: object, Origin: origin, Text: origin})
	}
}
