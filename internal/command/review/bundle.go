package review

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/bundle/outline"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/tree"
)

// What a bundle writes into its objects, besides manifests.
const (
	hookPrefix = "hook:"
	maskPrefix = "(sensitive value"
	pendingKey = "(pending)"
)

// An inventory is a bundle's objects, uids and deletions, before or after. Each is a map, unknown or nil.
type inventory struct{ objects, uids, deletions any }

func inventoryOf(attribute func(name string) any) inventory {
	return inventory{objects: attribute("objects"), uids: attribute("uids"), deletions: attribute("deletions")}
}

// A slot is what an inventory has under one key: each part is a text, unknown or nil.
type slot struct{ entry, uid, when any }

func (i inventory) at(key string) slot {
	get := func(values any) any {
		if tree.IsUnknown(values) {
			return values
		}
		return tree.At(key).Get(values)
	}
	return slot{entry: get(i.objects), uid: get(i.uids), when: get(i.deletions)}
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
}

func bundleChanges(r, current resourceChange) []*change {
	b := bundle{resourceChange: r, was: inventoryOf(r.before), is: inventoryOf(current.after)}
	before, after := b.was.keys(), b.is.keys()
	if tree.IsUnknown(b.is.objects) && len(after) == 0 {
		return []*change{unknownObjects(len(before))}
	}
	var changes []*change
	for key := range before {
		// What a hook has left goes on as the ordinary object of its name.
		if after[key] == nil && after[strings.TrimPrefix(key, hookPrefix)] == nil {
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

// leaving goes by what the bundle has published. An update says what it deletes. For all else, the state
// says what each way of letting go would.
func (b bundle) leaving(key string) action {
	was, is := policy.When(tree.Text(b.was.at(key).when)), b.is.at(key).when
	isHook, goes := strings.HasPrefix(key, hookPrefix), false
	switch {
	case b.does("forget"):
	case b.does("update") && b.is.deletions != nil:
		if tree.IsUnknown(is) {
			return unknown
		} else if is == nil {
			return none // The object goes on under another key, or as a hook.
		}
		goes = is != string(policy.Never)
	case b.Deposed != "":
		goes = was != policy.Never
	case b.does("create") || b.does("update"):
		goes = was.Covers(policy.Pruning)
	case was == policy.RunsInDestroy || was == "" && isHook:
		return run
	default:
		goes = was.Covers(policy.Destroy)
	}
	if goes {
		return remove
	} else if isHook {
		return none
	}
	return leave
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
	if c.Action == none && !strings.HasPrefix(key, hookPrefix) && strings.Contains(tree.Text(is.entry), maskPrefix) && b.renumbersMasks() {
		c.Action, c.note = update, "a masked value may change, which the plan of a replacement does not show"
	}
	return c
}

// renumbersMasks reports whether the bundle is replaced by one that declares something else. The counters of
// its masks then begin anew, and say nothing of a change.
func (b bundle) renumbersMasks() bool {
	return b.does("create") && b.does("delete") && slices.ContainsFunc([]string{"manifests", "chart", "kustomization"}, func(name string) bool {
		return !bytes.Equal(b.Change.Before[name], b.Change.After[name])
	})
}

// actionOf rests on a bundle's promise: a uid is unknown exactly if the apply will or may create the object.
// If it may first delete one that state does not have, the entry of deletions is unknown too.
func actionOf(was, is slot) action {
	switch isCreated := tree.IsUnknown(is.uid); {
	case isCreated && was.exists():
		return replace
	case tree.IsUnknown(is.entry):
		return unknown
	case isCreated && tree.IsUnknown(is.when):
		return replace
	// The plan of a release that has no uids tells only that a key is new.
	case isCreated || is.uid == nil && was == slot{}:
		return create
	case was == slot{} && is.uid == "":
		return none // It is a chart's CRD that someone else has installed.
	case was == slot{}:
		return adopt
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
			c.noteRestart(before, after)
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
