package convert

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
	"terraform-provider-kubernetes/payload/stream"
)

// A Mover reads the object behind a resource of another provider from the cluster.
// State alone would not do: it lacks the defaults that the resource has sent, and
// a manifest without them would change the object.
type Mover interface {
	// Move returns the manifest that an import would give. It refuses an object that is not the one in state.
	Move(ctx context.Context, sourceType string, state []byte) (tree.Object, error)
}

// A move is one resource block of another provider on its way to a kubernetes_manifest.
type move struct {
	block
	// from has the resource in each instance of its module that shares the new block.
	from []*stateResource
	lost losses
}

// StateOptions adjusts the conversion of a state.
type StateOptions struct {
	// Module is the one module whose resources are converted, and stay in it. If it is empty, the
	// resources of all modules move into the root module.
	Module string
	// Tidy writes references where a person would.
	Tidy bool
	// Folder holds the root module's files, which have what state does not record.
	Folder string
}

// FromState returns a resource and a moved block for each typed resource and each
// kubectl_manifest in the output of "terraform show -json".
func FromState(ctx context.Context, state Source, options StateOptions, mover Mover) (Result, error) {
	resources, err := readState(state)
	if err != nil {
		return Result{}, err
	}
	home, err := newHome(options.Module, resources)
	if err != nil {
		return Result{}, err
	}
	moves, left, err := readMoves(ctx, home, mover)
	if err != nil {
		return Result{}, err
	}
	if len(moves) == 0 {
		return Result{}, errors.New(strings.Join(append([]string{nothingFound}, left...), ".\n"))
	}
	nameMoves(moves, home)
	orderMoves(moves)
	if options.Tidy {
		tidyMoves(moves, home)
	}
	noteLosses(moves, newConfiguration(options.Folder))
	result, err := writeMoves(moves, home)
	result.Warnings = append(result.Warnings, left...)
	return result, err
}

const nothingFound = "found no typed resource or kubectl_manifest that can be moved"

// readMoves also says which resources it leaves, and why. A fault of the
// connection would leave them all, and is an error.
func readMoves(ctx context.Context, home *home, mover Mover) (moves []*move, left []string, err error) {
	for _, from := range home.blocks() {
		m := &move{from: from}
		err := m.read(ctx, home, mover)
		switch cluster.Reason(err) {
		case cluster.Transient, cluster.Interrupted, cluster.Unreachable, cluster.Unauthorized:
			return nil, nil, err
		}
		if err != nil {
			left = append(left, fmt.Sprintf("%s is left as it is: %v", home.nameOf(from[0]), err))
		} else {
			moves = append(moves, m)
		}
	}
	return moves, left, nil
}

func tidyMoves(moves []*move, home *home) {
	var objects []*resource
	for _, m := range moves {
		holders := map[any]int{}
		for _, r := range m.objects {
			holders[r.key]++
		}
		for _, r := range m.objects {
			r.isOptional = holders[r.key] < len(home.instances)
		}
		objects = append(objects, m.objects...)
	}
	tidy(objects)
	// Each instance of a module would get the local values of all the others.
	if len(home.instances) == 1 {
		shareNamespaces(objects)
	}
}

// isForeign reports whether a resource belongs to one of the providers that this one replaces.
func (r *stateResource) isForeign() bool {
	if r.resourceType == resourceType || r.resourceType == "kubernetes_bundle" {
		return strings.HasSuffix(r.instances[0].Provider, "/hashicorp/kubernetes")
	}
	return strings.HasPrefix(r.resourceType, "kubernetes_") || strings.HasPrefix(r.resourceType, "kubectl_")
}

var errUnfinished = errors.New("an apply has not finished creating or replacing it. Apply first, and convert again")

// read takes all instances of a resource or none, since they share one block.
func (m *move) read(ctx context.Context, home *home, mover Mover) error {
	switch first := m.from[0]; {
	case first.resourceType == resourceType:
		return errors.New("it needs no conversion, only a change of the provider's source")
	case first.instances[0].Index == nil && len(m.from) < len(home.instances):
		return errUnfinished
	}
	for _, r := range m.from {
		if err := m.readInstances(ctx, r, home.instanceOf(r), mover); err != nil && len(m.from) > 1 {
			return fmt.Errorf("in %s: %w", r.module, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (m *move) readInstances(ctx context.Context, r *stateResource, module string, mover Mover) error {
	for position, instance := range r.instances {
		_, isCounted := instance.Index.(float64)
		if instance.Tainted || instance.DeposedKey != "" || isCounted && instance.count() != position {
			return errUnfinished
		}
		if err := m.add(ctx, instance, module, mover); err != nil {
			if instance.Index != nil {
				err = fmt.Errorf("instance %#v: %w", instance.Index, err)
			}
			return err
		}
	}
	return nil
}

func (m *move) add(ctx context.Context, instance stateInstance, module string, mover Mover) error {
	manifest, err := mover.Move(ctx, instance.Type, instance.Values)
	if err != nil {
		return err
	}
	var values stateValues
	texts, err := instance.sensitiveTexts()
	if err = errors.Join(err, json.Unmarshal(instance.Values, &values)); err != nil {
		return fmt.Errorf("its state cannot be read: %w", err)
	}
	ref := kinds.RefOf(manifest)
	m.arguments.keep = m.arguments.keep || values.ApplyOnly
	m.arguments.computed = append(m.arguments.computed, dottedPlaces(manifest, values.IgnoreFields)...)
	m.hide(manifest, texts, dottedPlaces(manifest, values.SensitiveFields))
	m.lost.noteSettings(values, manifest)
	// The placeholders of a Secret are no secret, and sensitive() would only make the plan show a change.
	rules := kinds.For(ref.GroupKind())
	rules.Sensitive = nil
	m.objects = append(m.objects, &resource{
		Document: stream.Document{Object: manifest, Outline: &stream.Outline{}}, ref: ref, rules: rules, unordered: true,
		block: &m.block, key: instance.Index, module: module,
	})
	return nil
}

// hide puts the placeholder where the old resource had a sensitive value, as an import does in a Secret.
func (m *move) hide(manifest tree.Object, texts map[string]bool, fields tree.Paths) {
	ref := kinds.RefOf(manifest)
	var hidden tree.Paths
	for _, path := range tree.Find(manifest, tree.IsScalar) {
		text, _ := tree.ScalarText(path.Get(manifest))
		identifies := path.Get(ref.Stub()) != nil || endsIn(path, tree.Path{tree.Every{}, tree.Key("name")})
		if text != morph.Placeholder && !identifies && (texts[text] || fields.Cover(path)) {
			path.Set(manifest, morph.Placeholder)
			hidden = append(hidden, path)
		}
	}
	if len(hidden) > 0 {
		// The argument replaces the kind's default.
		m.arguments.sensitive = slices.Concat(m.arguments.sensitive, kinds.For(ref.GroupKind()).Sensitive, hidden)
	}
}

// dottedPlaces finds the fields that kubectl_manifest names as in spec.containers.0.image.
// A key may itself hold dots, so each place is spelled that way and compared.
func dottedPlaces(manifest tree.Object, names []string) tree.Paths {
	var places tree.Paths
	var visit func(path tree.Path, prefix string)
	visit = func(path tree.Path, prefix string) {
		for _, step := range tree.Steps(path.Get(manifest)) {
			if name := fmt.Sprint(prefix, step); slices.Contains(names, name) {
				places = append(places, path.Child(step))
			} else if slices.ContainsFunc(names, func(wanted string) bool { return strings.HasPrefix(wanted, name+".") }) {
				visit(path.Child(step), name+".")
			}
		}
	}
	visit(nil, "")
	return places
}
