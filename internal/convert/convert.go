// Package convert turns YAML and JSON manifests into kubernetes_manifest
// resources, written as a person would write them. It needs no cluster.
// [Convert] does the work, and [Run] is its command line.
package convert

import (
	"bytes"
	"errors"
	"fmt"

	"terraform-provider-kubernetes/internal/bundle"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/payload/stream"
)

// A Source is one stream of manifests, with a name for messages.
type Source struct {
	Name string
	Text string
}

// Options adjusts a conversion.
type Options struct {
	// Namespace is given to objects that name none, if it is not empty.
	Namespace string
	// Import adds an import block to each resource.
	Import bool
}

// A Result is a finished conversion.
type Result struct {
	HCL []byte
	// HoldsSecrets is true if HCL has the values of a Secret in it.
	HoldsSecrets bool
	// Warnings name the objects that deserve a look before they are applied.
	Warnings []string
}

// A resource is one object on its way to a block.
type resource struct {
	stream.Document
	source    string
	ref       kinds.Ref
	rules     kinds.Rules
	name      string
	dependsOn []*resource
}

// Convert returns one resource for each object of the sources, in their order.
func Convert(sources []Source, options Options) (Result, error) {
	if err := bundle.CheckNamespace(options.Namespace); err != nil {
		return Result{}, err
	}
	resources, catalog, err := read(sources)
	if err != nil {
		return Result{}, err
	}
	index, err := place(resources, catalog, options.Namespace)
	if err != nil {
		return Result{}, err
	}
	for _, r := range resources {
		r.dropServerSet(catalog)
	}
	assignNames(resources)
	assignOrder(resources, index, catalog)
	return write(resources, catalog, options)
}

func read(sources []Source) ([]*resource, kinds.Catalog, error) {
	var resources []*resource
	catalog := kinds.Catalog{}
	for _, source := range sources {
		documents, err := stream.ReadOutlined(source.Text)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", source.Name, err)
		}
		for _, document := range documents {
			r := &resource{Document: document, source: source.Name}
			if err := bundle.Check(r.Object); err != nil {
				return nil, nil, fmt.Errorf("%s: %w", r.position(), err)
			}
			catalog.Add(r.Object)
			resources = append(resources, r)
		}
	}
	if len(resources) == 0 {
		return nil, nil, errors.New("the input holds no objects: it is empty, or all comments")
	}
	return resources, catalog, nil
}

// place settles each resource's identity, and returns them by it.
func place(resources []*resource, catalog kinds.Catalog, namespace string) (map[kinds.Identity]*resource, error) {
	index := map[kinds.Identity]*resource{}
	for _, r := range resources {
		r.ref = catalog.Place(r.Object, namespace)
		r.rules = kinds.For(r.ref.GroupKind())
		r.Outline.Child(metadata).PlaceAfter("namespace", "name")
		if first := index[r.ref.Identity()]; first != nil {
			return nil, fmt.Errorf("%s: %s is also in %s; remove one of the two", r.position(), r.ref, first.position())
		}
		index[r.ref.Identity()] = r
	}
	return index, nil
}

func write(resources []*resource, catalog kinds.Catalog, options Options) (Result, error) {
	var result Result
	var blocks [][]byte
	for _, r := range resources {
		block, err := r.block()
		if err != nil {
			return Result{}, fmt.Errorf("%s: %w", r.position(), err)
		}
		blocks = append(blocks, block)
		if options.Import {
			blocks = append(blocks, r.importBlock(catalog))
		}
		result.HoldsSecrets = result.HoldsSecrets || r.holdsSecrets()
		result.Warnings = append(result.Warnings, r.warnings()...)
	}
	result.HCL = bytes.Join(blocks, []byte("\n"))
	return result, nil
}

func (r *resource) position() string {
	return fmt.Sprintf("%s: document %d, line %d", r.source, r.Number, r.Line)
}
