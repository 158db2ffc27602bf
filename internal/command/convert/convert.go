// Package convert turns YAML and JSON manifests into kubernetes_manifest resources,
// as a person would write them. It needs no cluster. [Run] is its command line.
package convert

import (
	"errors"
	"fmt"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/manifest/lint"
	"terraform-provider-kubernetes/internal/render/stages"
	"terraform-provider-kubernetes/internal/tree"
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
	// Tidy writes references and variables where a person would.
	Tidy bool
	// Split leaves large CRDs as YAML, in files that must lie beside the configuration.
	Split bool
}

// A Result is a finished conversion.
type Result struct {
	HCL []byte
	// HoldsSecrets is true if HCL has the values of a Secret in it.
	HoldsSecrets bool
	// Warnings name the objects that deserve a look before they are applied.
	Warnings []string
	// Parts has the same blocks as HCL, by the source that they came from.
	Parts []Part
	// Files has the text of each file that HCL reads, by its name.
	Files map[string]string
	// Values gives each variable of HCL the value that it replaces, in the syntax of a .tfvars file.
	Values []byte
}

// A Part is what one source has become.
type Part struct {
	Source       string
	HCL          []byte
	HoldsSecrets bool
}

// A resource is one object on its way to a block.
type resource struct {
	stream.Document
	name      string
	arguments arguments
	dependsOn []*resource
	// refersTo are the resources that its expressions name.
	refersTo []*resource

	source string
	ref    kinds.Ref
	rules  kinds.Rules
	// secrets are the places of a Secret's values, and of the free text that repeats one.
	secrets tree.Paths
	// file is the name of the file that holds the manifest, if the block does not.
	file string

	// expressions take the place of the values at their paths. It is nil unless there can be any.
	expressions map[string]string
	// declarations are the blocks of the variables and local values that it brings in.
	declarations [][]byte
	// values are the lines that set those variables.
	values []string
}

// Convert returns one resource for each object of the sources, in their order.
func Convert(sources []Source, options Options) (Result, error) {
	if err := stages.CheckNamespace(options.Namespace); err != nil {
		return Result{}, err
	}
	resources, catalog, err := read(sources)
	if err != nil {
		return Result{}, err
	}
	resources, leftOut := withoutIdleHooks(resources)
	index, err := place(resources, catalog, options.Namespace)
	if err != nil {
		return Result{}, err
	}
	for _, r := range resources {
		r.dropServerSet(catalog)
		r.arguments.keep = r.asksToBeKept()
	}
	findSecrets(resources)
	assignOrder(resources, index, catalog)
	if options.Tidy {
		assignNames(resources, (*resource).lastingCandidates)
		tidy(resources)
		shareNamespaces(resources)
	} else {
		assignNames(resources, (*resource).candidates)
	}
	result, err := write(resources, catalog, options)
	result.Warnings = append(leftOut, result.Warnings...)
	return result, err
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
			catalog.Add(document.Object)
			resources = append(resources, &resource{Document: document, source: source.Name})
		}
	}
	if len(resources) == 0 {
		return nil, nil, errors.New("the input holds no objects: it is empty, or all comments")
	}
	return resources, catalog, nil
}

// place checks each resource and settles its identity, and returns them by it.
func place(resources []*resource, catalog kinds.Catalog, namespace string) (map[kinds.Identity]*resource, error) {
	index := map[kinds.Identity]*resource{}
	for _, r := range resources {
		if err := stages.Check(r.Object); err != nil {
			return nil, fmt.Errorf("%s: %w", r.position(), err)
		}
		if garbled := lint.Garbled(r.Object, r.Respelled); len(garbled) > 0 {
			return nil, fmt.Errorf("%s: %w", r.position(), garbled)
		}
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
	result := Result{Files: map[string]string{}}
	var values []string
	for _, r := range resources {
		if options.Split {
			r.keepLargeCRDIn(result.Files)
		}
		block, err := r.hcl()
		if err != nil {
			return Result{}, fmt.Errorf("%s: %w", r.position(), err)
		}
		result.add(r, append(r.declarations, block)...)
		if options.Import {
			result.add(r, r.importBlock(catalog))
		}
		result.Warnings = append(result.Warnings, r.warnings()...)
		values = append(values, r.values...)
	}
	if len(values) > 0 {
		result.Values = hcltext.Format(values...)
	}
	return result, nil
}

// add appends blocks of a resource to the whole, and to the part of its source.
func (result *Result) add(r *resource, blocks ...[]byte) {
	if len(result.Parts) == 0 || result.Parts[len(result.Parts)-1].Source != r.source {
		result.Parts = append(result.Parts, Part{Source: r.source})
	}
	part := &result.Parts[len(result.Parts)-1]
	result.HCL, part.HCL = appendBlocks(result.HCL, blocks...), appendBlocks(part.HCL, blocks...)
	if r.holdsSecrets() {
		result.HoldsSecrets, part.HoldsSecrets = true, true
	}
}

// appendBlocks puts an empty line between blocks.
func appendBlocks(hcl []byte, blocks ...[]byte) []byte {
	for _, block := range blocks {
		if len(hcl) > 0 {
			hcl = append(hcl, '\n')
		}
		hcl = append(hcl, block...)
	}
	return hcl
}

func (r *resource) position() string {
	return fmt.Sprintf("%s: document %d, line %d", r.source, r.Number, r.Line)
}
