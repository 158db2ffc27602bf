package openapi

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

// ErrNotPublished means that the cluster's documents do not describe a kind.
// A new CRD is served a moment before it is published.
var ErrNotPublished = errors.New("the cluster publishes no OpenAPI v3 schema for this kind")

const objectMeta = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"

// lenient has version 2 of Go's JSON package accept what version 1 does. Version 2 is several times
// as fast at passing over what is not needed, which is most of a document, and every run reads some.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true), json.MatchCaseInsensitiveNames(true))

// A Document is the OpenAPI v3 document of one group-version. Its components
// are parsed when a kind first needs them: most are never used, and one CRD's
// can run to a megabyte.
type Document struct {
	mu         sync.Mutex
	components map[string]jsontext.Value
	built      map[string]*Schema
	kinds      map[schema.GroupVersionKind]*Schema
}

// Parse reads a document. Empty input is a document that describes nothing.
func Parse(data []byte) (*Document, error) {
	var document struct {
		Components struct {
			Schemas map[string]jsontext.Value `json:"schemas"`
		} `json:"components"`
	}
	if len(data) > 0 {
		if err := json.Unmarshal(data, &document, lenient); err != nil {
			return nil, fmt.Errorf("the cluster's OpenAPI document is not valid: %w", err)
		}
	}
	return &Document{
		components: document.Components.Schemas,
		built:      map[string]*Schema{},
		kinds:      map[schema.GroupVersionKind]*Schema{},
	}, nil
}

// Kind returns the schema of a kind, or [ErrNotPublished].
func (d *Document) Kind(kind schema.GroupVersionKind) (*Schema, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if known := d.kinds[kind]; known != nil {
		return known, nil
	}
	name, found := d.componentOf(kind)
	if !found {
		return nil, ErrNotPublished
	}
	b := builder{document: d, sources: map[string]*spec.Schema{}}
	root := b.component(name)
	b.addResourceFields(root)
	if b.err != nil {
		clear(d.built)
		return nil, fmt.Errorf("the cluster's OpenAPI schema of %s is not valid: %w", kind.Kind, b.err)
	}
	d.kinds[kind] = root
	return root, nil
}

// componentOf finds a kind by its extension. Components are named after their
// kind by convention, which only decides where to look first.
func (d *Document) componentOf(kind schema.GroupVersionKind) (string, bool) {
	for _, conventional := range []bool{true, false} {
		for name, raw := range d.components {
			if (path.Ext(name) == "."+kind.Kind) == conventional && describes(raw, kind) {
				return name, true
			}
		}
	}
	return "", false
}

func describes(component jsontext.Value, kind schema.GroupVersionKind) bool {
	var header struct {
		Kinds []schema.GroupVersionKind `json:"x-kubernetes-group-version-kind"`
	}
	return json.Unmarshal(component, &header, lenient) == nil && slices.Contains(header.Kinds, kind)
}

// A builder converts the components that one kind reaches.
type builder struct {
	document *Document
	sources  map[string]*spec.Schema
	err      error
}

func (b *builder) component(name string) *Schema {
	if built := b.document.built[name]; built != nil {
		return built
	}
	// Registered before it is filled, so that a recursive type finds itself.
	built := &Schema{}
	b.document.built[name] = built
	if strings.HasSuffix(name, ".api.resource.Quantity") {
		built.Type = Quantity
	} else {
		*built = *b.convert(b.source(name))
	}
	return built
}

// source parses a component. One that is missing admits anything.
func (b *builder) source(name string) *spec.Schema {
	source := b.sources[name]
	if source == nil {
		source = &spec.Schema{}
		if raw := b.document.components[name]; raw != nil {
			b.err = errors.Join(b.err, source.UnmarshalJSON(raw))
		}
		b.sources[name] = source
	}
	return source
}
