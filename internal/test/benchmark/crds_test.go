package benchmark

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

// A standIn says how to generate CRDs about as many and as large as a bundle's.
type standIn struct {
	group string
	// fields has the number of fields in each CRD's schema.
	fields []int
	// words is the length of a field's description.
	words int
}

var standIns = map[string]standIn{
	"argo-cd":         {"argoproj.io", []int{100, 1500, 6000}, 2},
	"gateway-api":     {"gateway.example.com", []int{30, 50, 90, 150, 150, 150, 250, 250, 400, 900}, 40},
	"kube-prometheus": {monitoringGroup, []int{200, 40, 200, 200, 1600, 1700, 1900, 1900, 2100, 2200}, 20},
	"metallb":         {"metallb.io", []int{10, 10, 20, 20, 20, 30, 30, 40, 60}, 20},
}

const (
	monitoringGroup = "monitoring.coreos.com"
	// fieldsPerObject makes a schema of thousands of fields about as deep as a real one.
	fieldsPerObject = 4
)

// crdsOf returns the CRDs of some bundles of the corpus, or their stand-ins.
func crdsOf(t *testing.T, bundles ...string) (crds []json.RawMessage) {
	for _, bundle := range bundles {
		if *corpusDir == "" {
			crds = append(crds, standIns[bundle].generate(t)...)
		} else {
			crds = append(crds, readCRDs(t, filepath.Join(*corpusDir, bundle))...)
		}
	}
	return crds
}

func readCRDs(t *testing.T, dir string) (crds []json.RawMessage) {
	check(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".yaml" {
			return err
		}
		for _, object := range decodeStream(t, readFile(t, path)) {
			if metadataOf(t, object).Kind == "CustomResourceDefinition" {
				crds = append(crds, object)
			}
		}
		return nil
	}))
	return crds
}

func metadataOf(t *testing.T, object json.RawMessage) (metadata metav1.PartialObjectMetadata) {
	check(t, json.Unmarshal(object, &metadata))
	return metadata
}

type jsonSchema struct {
	Type                 string                `json:"type"`
	Description          string                `json:"description,omitempty"`
	Properties           map[string]jsonSchema `json:"properties,omitempty"`
	AdditionalProperties *jsonSchema           `json:"additionalProperties,omitempty"`
	Items                *jsonSchema           `json:"items,omitempty"`
}

const crdTemplate = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[3]s.%[1]s}
spec:
  group: %[1]s
  names: {kind: %[2]s, plural: %[3]s}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, properties: {spec: %[4]s}}}
`

func (s standIn) generate(t *testing.T) (crds []json.RawMessage) {
	for i, fields := range s.fields {
		kind, spec := fmt.Sprint("Generated", i), s.schema(fields)
		if s.group == monitoringGroup && i == 0 {
			var used map[string]jsonSchema
			check(t, yaml.UnmarshalStrict([]byte(readFile(t, "testdata/monitor-spec.yaml")), &used))
			maps.Copy(spec.Properties, used)
			kind = "ServiceMonitor"
		}
		encoded, err := json.Marshal(spec)
		check(t, err)
		crds = append(crds, decodeStream(t, fmt.Sprintf(crdTemplate, s.group, kind, strings.ToLower(kind)+"s", encoded))...)
	}
	return crds
}

// schema returns a tree of so many fields, itself included.
func (s standIn) schema(fields int) jsonSchema {
	schema := jsonSchema{Type: "string", Description: strings.Repeat("words ", s.words)}
	if fields == 1 {
		return schema
	}
	schema.Type, schema.Properties = "object", map[string]jsonSchema{}
	for i := range min(fieldsPerObject, fields-1) {
		share := (fields - 1 - i + fieldsPerObject - 1) / fieldsPerObject
		schema.Properties[fmt.Sprint("generatedField", i)] = s.schema(share)
	}
	return schema
}
