package review

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/bundle/outline"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// What a bundle writes into its objects, besides manifests.
const (
	hookPrefix = "hook:"
	maskPrefix = "(sensitive value"
	pendingKey = "(pending)"
	keptKey    = "(kept)"
)

// An inventory is a bundle's objects and uids, before or after. Each is a map, unknown or nil.
type inventory struct{ objects, uids any }

// A slot is what an inventory has under one key: each part is a text, unknown or nil.
type slot struct{ entry, uid any }

func (i inventory) at(key string) slot {
	get := func(values any) any {
		if tree.IsUnknown(values) {
			return values
		}
		return tree.At(key).Get(values)
	}
	return slot{entry: get(i.objects), uid: get(i.uids)}
}

// keys takes those of uids too: a release that was taken over from Helm has no entries yet.
func (i inventory) keys() tree.Object {
	keys := tree.Object{}
	for _, values := range []any{i.objects, i.uids} {
		object, _ := values.(tree.Object)
		maps.Copy(keys, object)
	}
	return keys
}

func (s slot) manifest() tree.Object {
	text, _ := s.entry.(string)
	manifest, _ := decode([]byte(text)).(tree.Object)
	return manifest
}

// exists is false for an object that was never confirmed, or that has run once and is gone.
func (s slot) exists() bool { return s != slot{} && s.uid != "" }

// A bundle is the change of one kubernetes_bundle.
type bundle struct {
	resourceChange
	was, is inventory
	// policies has the rules for deletion before and after.
	policies [2]policy
}

func bundleChanges(r, current resourceChange) []*change {
	b := bundle{
		resourceChange: r,
		was:            inventory{objects: r.before("objects"), uids: r.before("uids")},
		is:             inventory{objects: current.after("objects"), uids: current.after("uids")},
		policies:       [2]policy{policyOf(r.before), policyOf(current.after)},
	}
	before, after := b.was.keys(), b.is.keys()
	if tree.IsUnknown(b.is.objects) && len(after) == 0 {
		return []*change{unknownObjects(len(before))}
	}
	var changes []*change
	for key := range before {
		// An object that becomes a hook is not pruned.
		if after[key] == nil && after[hookPrefix+key] == nil {
			changes = append(changes, &change{Key: key, Action: b.leaving(key)})
		}
	}
	// A deposed instance only prunes what its successor lacks.
	for key := range after {
		if r.Deposed == "" {
			changes = append(changes, b.staying(key))
		}
	}
	return slices.DeleteFunc(changes, func(c *change) bool { return c.Action == none })
}

func unknownObjects(held int) *change {
	c := &change{Action: unknown, note: "its objects are not known until apply"}
	if held > 0 {
		c.note += ", which may change, replace or delete the " + counted(held, "object") + " that it has"
	}
	return c
}

func (b bundle) leaving(key string) action {
	manifest := b.was.at(key).manifest()
	switch isHook := strings.HasPrefix(key, hookPrefix); {
	case isHook && b.runsDeleteHooks() && isDeleteHook(manifest):
		return run
	case isHook:
		return none
	case b.does("forget") || manifest[keptKey] != nil:
		return leave
	case b.policies[0].keeps(key, manifest) || b.policies[1].keeps(key, manifest):
		return leave
	}
	return remove
}

// runsDeleteHooks is true only in a destroy. A bundle that has hooks and does not set the argument has a chart.
func (b bundle) runsDeleteHooks() bool {
	mode := b.before("hooks")
	return b.does("delete") && !b.does("create") && b.Deposed == "" && (mode == "run" || mode == nil)
}

// isDeleteHook is also true where a mask hides the events.
func isDeleteHook(manifest tree.Object) bool {
	events := cmp.Or(annotation(manifest, "helm.sh/hook"), annotation(manifest, "argocd.argoproj.io/hook"))
	return strings.Contains(events, "delete") || strings.HasPrefix(events, maskPrefix)
}

func annotation(manifest tree.Object, name string) string {
	return strings.ToLower(strings.TrimSpace(tree.Text(kinds.Annotations.Get(manifest), name)))
}

func (b bundle) staying(key string) *change {
	was, is := b.was.at(key), b.is.at(key)
	c := &change{Key: key, Action: actionOf(was, is)}
	switch isHook := strings.HasPrefix(key, hookPrefix); {
	case tree.IsUnknown(b.is.uids):
		c.Action = unknown
	case isHook && tree.IsUnknown(is.uid):
		c.Action = run
	case isHook:
		c.Action = none
	}
	if c.Action != none && c.Action != create {
		b.explain(c, was, is)
	}
	return c
}

// actionOf rests on a bundle's promise: a uid is unknown exactly if the apply will or may create the object.
func actionOf(was, is slot) action {
	switch isCreated := tree.IsUnknown(is.uid); {
	case isCreated && was.exists():
		return replace
	case tree.IsUnknown(is.entry):
		return unknown
	// The plan of a release that has no uids tells only that a key is new.
	case isCreated || is.uid == nil && was == slot{}:
		return create
	case !tree.Equal(was.entry, is.entry):
		return update
	}
	return none
}

// explain adds what differs between an object's entries.
func (b bundle) explain(c *change, was, is slot) {
	switch {
	case tree.IsUnknown(is.entry):
		c.note = lateManifest
	case was.entry == nil && c.Action == update:
		c.note = "it exists already, and the plan does not show how it differs"
	case was.entry != nil && !tree.Equal(was.entry, is.entry):
		before, after := outline.OfSchemas(was.manifest()), outline.OfSchemas(is.manifest())
		c.note = cmp.Or(tree.Text(after, pendingKey), tree.Text(before, pendingKey))
		delete(before, pendingKey)
		delete(after, pendingKey)
		if !tree.Equal(outline.Of(before), outline.Of(after)) {
			c.fields = fieldsOf(b.hiddenEntry(c.Key, before), b.hiddenEntry(c.Key, after))
		} else if c.note == "" && c.Action == update && before != nil {
			c.Action = none // Setting outline writes nothing.
		}
	}
}

func (b bundle) hiddenEntry(key string, manifest tree.Object) any {
	objects := b.hidden("objects", tree.Object{key: manifest})
	if isSecret(objects) {
		return objects
	}
	return tree.At(key).Get(objects)
}
