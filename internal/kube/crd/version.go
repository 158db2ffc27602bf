package crd

import (
	"encoding/json"
	"errors"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/api/equality"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
)

var errNoSchema = errors.New("the schema is missing or not known yet")

// A version is one entry of a CRD's spec.versions.
type version struct {
	of     *Definition
	source tree.Object

	name                       string
	served, storage, hasStatus bool

	// A schema can run to a megabyte, so each of its forms is built on first use.
	published  func() (*openapi.Schema, error)
	structural func() (*structuralschema.Structural, error)
	rules      func() *celRules
	// checkers has a func() (*checker, error) for each release.
	checkers sync.Map
}

func newVersion(of *Definition, source tree.Object) *version {
	v := &version{
		of:        of,
		source:    source,
		name:      tree.Text(source, "name"),
		served:    source["served"] == true,
		storage:   source["storage"] == true,
		hasStatus: tree.At("subresources", "status").Get(source) != nil,
	}
	v.published = sync.OnceValues(v.publish)
	v.structural = sync.OnceValues(v.structure)
	v.rules = sync.OnceValue(func() *celRules {
		// A schema that cannot be read has no checker either, which reports that.
		structural, _ := v.structural()
		return compileRules(structural)
	})
	return v
}

func (v *version) checker(r release) (*checker, error) {
	build, _ := v.checkers.LoadOrStore(r, sync.OnceValues(func() (*checker, error) { return newChecker(v, r) }))
	return build.(func() (*checker, error))() //nolint:forcetypeassert // Nothing else is stored.
}

func (v *version) kind() cluster.Kind {
	return cluster.Kind{GroupVersionKind: v.of.kind.WithVersion(v.name), Resource: v.of.plural, Namespaced: v.of.namespaced, HasStatus: v.hasStatus}
}

func (v *version) apiVersion() string { return v.of.kind.Group + "/" + v.name }

func (v *version) schema() any { return tree.At("schema", "openAPIV3Schema").Get(v.source) }

func (v *version) schemaJSON() ([]byte, error) {
	if v.schema() == nil || tree.HasUnknown(v.schema()) {
		return nil, errNoSchema
	}
	return json.Marshal(tree.WithoutNulls(v.schema()))
}

func (v *version) publish() (*openapi.Schema, error) {
	data, err := v.schemaJSON()
	if err != nil {
		return nil, err
	}
	return openapi.FromCRD(data)
}

// props returns the schema in the type that the server works with.
func (v *version) props() (*apiextensions.JSONSchemaProps, error) {
	data, err := v.schemaJSON()
	if err != nil {
		return nil, err
	}
	var external apiextensionsv1.JSONSchemaProps
	if err := json.Unmarshal(data, &external); err != nil {
		return nil, err
	}
	var internal apiextensions.JSONSchemaProps
	return &internal, apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&external, &internal, nil)
}

// structure returns the structural schema, without what only documents it.
func (v *version) structure() (*structuralschema.Structural, error) {
	props, err := v.props()
	if err != nil {
		return nil, err
	}
	structural, err := structuralschema.NewStructural(props)
	if err != nil {
		return nil, err
	}
	undocument := structuralschema.Visitor{Structural: func(s *structuralschema.Structural) bool {
		s.Description, s.Title, s.ExternalDocs, s.Example = "", "", nil, structuralschema.JSON{}
		return true
	}}
	undocument.Visit(structural)
	return structural, nil
}

// judgesLike reports whether both versions are known to prune, default and validate alike.
func (v *version) judgesLike(other *version) bool {
	if v.of.prunes() != other.of.prunes() {
		return false
	}
	if tree.Equal(v.schema(), other.schema()) {
		return true
	}
	ours, ourErr := v.structural()
	theirs, theirErr := other.structural()
	return ourErr == nil && theirErr == nil && equality.Semantic.DeepEqual(ours, theirs)
}

// Alters reports whether a change of a CRD may give another answer to a write
// of an object in the given version. Labels, descriptions, printer columns,
// other versions and the server's defaults do not count. What is unknown does.
func Alters(before, after tree.Object, version string) bool {
	c, err := newChange(before, after)
	if err != nil {
		return true
	}
	was, is := c.live.version(version), c.planned.version(version)
	if was == nil || is == nil {
		return c.live.Serves(version) != c.planned.Serves(version)
	}
	return c.replaces() || was.served != is.served || was.hasStatus != is.hasStatus || !was.judgesLike(is)
}
