package tree

import "slices"

// Get returns the value at p, or nil if there is none.
func (p Path) Get(root any) any {
	for _, step := range p {
		root = childOf(root, step)
	}
	return root
}

// IsNull reports whether root has the field at p, with a null for its value.
func (p Path) IsNull(root any) bool {
	key, _ := p[len(p)-1].(Key)
	parent, _ := p[:len(p)-1].Get(root).(Object)
	v, present := parent[string(key)]
	return present && v == nil
}

func childOf(parent any, step Step) any {
	switch step := step.(type) {
	case Key:
		object, _ := parent.(Object)
		return object[string(step)]
	case Index:
		if list, _ := parent.([]any); int(step) < len(list) {
			return list[step]
		}
	}
	return nil
}

// Text returns the string at the given keys, or "" if there is none.
func Text(root any, keys ...string) string {
	text, _ := At(keys...).Get(root).(string)
	return text
}

// Set puts v at p. It makes the objects and lists that lead there, and pads a
// short list with nulls.
func (p Path) Set(root Object, v any) {
	with(root, p, v)
}

func with(parent any, path Path, v any) any {
	if len(path) == 0 {
		return v
	}
	switch step := path[0].(type) {
	case Key:
		object, _ := parent.(Object)
		if object == nil {
			object = Object{}
		}
		object[string(step)] = with(object[string(step)], path[1:], v)
		return object
	case Index:
		list, _ := parent.([]any)
		list = append(list, make([]any, max(0, int(step)+1-len(list)))...)
		list[step] = with(list[step], path[1:], v)
		return list
	}
	return parent
}

// Delete removes the values at all of the paths. Indexes count items as they
// stood before the call.
func (ps Paths) Delete(root Object) {
	type doomed struct{}
	var lists Paths
	noted := map[*any]bool{}
	for _, path := range ps {
		if len(path) == 0 {
			continue
		}
		parent := path[:len(path)-1]
		switch last := path[len(path)-1].(type) {
		case Key:
			object, _ := parent.Get(root).(Object)
			delete(object, string(last))
		case Index:
			if list, _ := parent.Get(root).([]any); int(last) < len(list) {
				list[last] = doomed{}
				if !noted[&list[0]] {
					lists, noted[&list[0]] = append(lists, parent), true
				}
			}
		}
	}
	// Inner lists close up first, while the indexes that lead to them still hold.
	slices.SortFunc(lists, func(a, b Path) int { return len(b) - len(a) })
	for _, path := range lists {
		if list, isList := path.Get(root).([]any); isList {
			path.Set(root, slices.DeleteFunc(list, func(item any) bool { return item == doomed{} }))
		}
	}
}

// Expand returns the places in root that the pattern p selects and that hold a value.
func (p Path) Expand(root any) Paths {
	at := slices.Index(p, Step(Every{}))
	if at < 0 {
		if p.Get(root) == nil {
			return nil
		}
		return Paths{p}
	}
	var places Paths
	for _, step := range Steps(p[:at].Get(root)) {
		places = append(places, p[:at].Child(step).Child(p[at+1:]...).Expand(root)...)
	}
	return places
}

// Steps returns the steps to the children of v, in order.
func Steps(v any) []Step {
	var steps []Step
	switch v := v.(type) {
	case Object:
		for _, key := range Keys(v) {
			steps = append(steps, Key(key))
		}
	case []any:
		for i := range v {
			steps = append(steps, Index(i))
		}
	}
	return steps
}

// Len returns the number of children of v.
func Len(v any) int {
	object, _ := v.(Object)
	list, _ := v.([]any)
	return len(object) + len(list)
}

// Find returns the outermost places in root whose values match, in order.
func Find(root any, match func(v any) bool) Paths {
	// Most searches find nothing, and need not sort keys or build paths.
	if !contains(root, match) {
		return nil
	}
	var found Paths
	var visit func(v any, path Path)
	visit = func(v any, path Path) {
		if match(v) {
			found = append(found, slices.Clone(path))
			return
		}
		for _, step := range Steps(v) {
			visit(childOf(v, step), append(path, step))
		}
	}
	visit(root, nil)
	return found
}

// IsScalar reports whether v is a string, a number or a bool.
func IsScalar(v any) bool {
	switch v.(type) {
	case nil, Object, []any, Unknown:
		return false
	}
	return true
}

// An Edit replaces the value at a path, or removes it if Value is nil.
type Edit struct {
	Path  Path
	Value any
}

// Null is a null that is meant: in an edit, where nil would remove the place, and in a fitted manifest,
// where nil says nothing.
type Null struct{}

// MarshalJSON writes a null.
func (Null) MarshalJSON() ([]byte, error) { return []byte("null"), nil }

// Edited returns a copy of root with the edits made. All paths refer to root
// as it was.
func Edited(root Object, edits []Edit) Object {
	edited := Copy(root)
	var removed Paths
	for _, edit := range edits {
		switch edit.Value.(type) {
		case nil:
			removed = append(removed, edit.Path)
		case Null:
			edit.Path.Set(edited, nil)
		default:
			edit.Path.Set(edited, Copy(edit.Value))
		}
	}
	removed.Delete(edited)
	return edited
}

// Replacing returns the edits that turn one object into another, key by key.
func Replacing(old, with Object) (edits []Edit) {
	for _, key := range append(Keys(old), Keys(with)...) {
		edits = append(edits, Edit{Path: At(key), Value: with[key]})
	}
	return edits
}
