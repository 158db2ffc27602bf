// Package schematest gives the tests of pure packages real schemas and a short way to write objects.
package schematest

import (
	"strings"
	"sync"
	"testing"

	"k8s.io/client-go/openapi/openapitest"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/openapi"
	"terraform-provider-kubernetes/payload/stream"
)

var documents sync.Map

// Schema returns a built-in kind's schema, from the documents that client-go ships for tests.
func Schema(tb testing.TB, apiVersion, kind string) *openapi.Schema {
	tb.Helper()
	load, _ := documents.LoadOrStore(apiVersion, sync.OnceValues(func() (*openapi.Document, error) { return parse(apiVersion) }))
	document, err := load.(func() (*openapi.Document, error))() //nolint:forcetypeassert // Nothing else is stored.
	if err != nil {
		tb.Fatal(err)
	}
	schema, err := document.Kind(kinds.Ref{APIVersion: apiVersion, Kind: kind}.GroupVersionKind())
	if err != nil {
		tb.Fatal(err)
	}
	return schema
}

func parse(apiVersion string) (*openapi.Document, error) {
	paths, err := openapitest.NewEmbeddedFileClient().Paths()
	if err != nil {
		return nil, err
	}
	prefix := "api/"
	if strings.Contains(apiVersion, "/") {
		prefix = "apis/"
	}
	data, err := paths[prefix+apiVersion].Schema("application/json")
	if err != nil {
		return nil, err
	}
	return openapi.Parse(data)
}

// Object reads YAML, in which the string "?" stands for an unknown value.
func Object(tb testing.TB, yaml string) tree.Object {
	tb.Helper()
	wrapped, err := stream.ReadObject("it: " + yaml)
	if err != nil {
		tb.Fatal(err)
	}
	for _, path := range tree.Find(wrapped, func(v any) bool { return v == "?" }) {
		path.Set(wrapped, tree.Unknown{})
	}
	object, _ := wrapped["it"].(tree.Object)
	return object
}

// Paths reads field paths.
func Paths(texts ...string) tree.Paths {
	paths := make(tree.Paths, len(texts))
	for i, text := range texts {
		paths[i] = tree.MustParsePath(text)
	}
	return paths
}
