package convert

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/cluster"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
	"terraform-provider-kubernetes/payload/stream"
)

// rootModule names the module that has no address.
const rootModule = "root"

// A Mover reads the object behind a resource of another provider from the cluster.
// State alone would not do: it lacks the defaults that the resource has sent, and
// a manifest without them would change the object.
type Mover interface {
	// Move returns the manifest that an import would give. It refuses an object that is not the one in state.
	Move(ctx context.Context, sourceType string, state []byte) (tree.Object, error)
}

// A move is one resource of another provider on its way to a kubernetes_manifest.
type move struct {
	from *stateResource
	name string
	// objects has one entry for each of the resource's instances.
	objects   []*resource
	arguments arguments
	dependsOn []*move
}

// FromState returns a resource and a moved block for each typed resource and each
// kubectl_manifest in the output of "terraform show -json". If module is empty,
// the resources of all modules move into the root module. Otherwise only that
// module's own are converted, and they stay in it.
func FromState(ctx context.Context, state Source, module string, mover Mover) (Result, error) {
	resources, err := readState(state)
	if err != nil {
		return Result{}, err
	}
	home := module
	if module == rootModule {
		home = ""
	}
	if module != "" {
		resources = slices.DeleteFunc(resources, func(r *stateResource) bool { return r.module != home })
	}
	moves, left, err := readMoves(ctx, resources, mover)
	if err != nil {
		return Result{}, err
	}
	if len(moves) == 0 {
		return Result{}, errors.New(strings.Join(append([]string{"found no typed resource or kubectl_manifest that can be moved"}, left...), ".\n"))
	}
	nameMoves(moves, resources, home)
	orderMoves(moves)
	result, err := writeMoves(moves, home)
	result.Warnings = append(result.Warnings, left...)
	return result, err
}

// readMoves also says which resources it leaves, and why. A fault of the
// connection would leave them all, and is an error.
func readMoves(ctx context.Context, resources []*stateResource, mover Mover) (moves []*move, left []string, err error) {
	for _, r := range resources {
		if !r.isForeign() {
			continue
		}
		m, err := readMove(ctx, r, mover)
		switch cluster.Reason(err) {
		case cluster.Transient, cluster.Interrupted, cluster.Unreachable, cluster.Unauthorized:
			return nil, nil, err
		}
		if err != nil {
			left = append(left, fmt.Sprintf("%s is left as it is: %v", r.addressIn(""), err))
		} else {
			moves = append(moves, m)
		}
	}
	return moves, left, nil
}

// isForeign reports whether a resource belongs to one of the providers that this one replaces.
func (r *stateResource) isForeign() bool {
	if r.resourceType == resourceType || r.resourceType == "kubernetes_bundle" {
		return strings.HasSuffix(r.instances[0].Provider, "/hashicorp/kubernetes")
	}
	return strings.HasPrefix(r.resourceType, "kubernetes_") || strings.HasPrefix(r.resourceType, "kubectl_")
}

// readMove takes all instances of a resource or none, since they share one block.
func readMove(ctx context.Context, r *stateResource, mover Mover) (*move, error) {
	if r.resourceType == resourceType {
		return nil, errors.New("it needs no conversion, only a change of the provider's source")
	}
	m := &move{from: r}
	for position, instance := range r.instances {
		if _, isCounted := instance.Index.(float64); instance.Tainted || instance.DeposedKey != "" || isCounted && instance.count() != position {
			return nil, errors.New("an apply has not finished creating or replacing it. Apply first, and convert again")
		}
		if err := m.add(ctx, instance, mover); err != nil {
			if instance.Index != nil {
				err = fmt.Errorf("instance %#v: %w", instance.Index, err)
			}
			return nil, err
		}
	}
	return m, nil
}

func (m *move) add(ctx context.Context, instance stateInstance, mover Mover) error {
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
	// The placeholders of a Secret are no secret, and sensitive() would only make the plan show a change.
	rules := kinds.For(ref.GroupKind())
	rules.Sensitive = nil
	m.objects = append(m.objects, &resource{
		Document: stream.Document{Object: manifest, Outline: &stream.Outline{}}, ref: ref, rules: rules, unordered: true,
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
