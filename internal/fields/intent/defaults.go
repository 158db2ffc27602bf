package intent

import (
	"maps"

	"terraform-provider-kubernetes/internal/tree"
)

// Defaults are labels and annotations for an object's own metadata, under those two keys. Either map,
// or any value, may be unknown.
type Defaults tree.Object

// For returns the defaults that a manifest does not set itself, or nil if there are none.
func (d Defaults) For(manifest any) Defaults {
	var missing Defaults
	for section, defaults := range d {
		own := tree.At("metadata", section).Get(manifest)
		isHidden := tree.IsUnknown(manifest) || tree.IsUnknown(tree.At("metadata").Get(manifest)) || tree.IsUnknown(own)
		entries, _ := defaults.(tree.Object)
		entries = maps.Clone(entries)
		maps.DeleteFunc(entries, func(key string, v any) bool {
			value := tree.At(key).Get(own)
			if tree.IsUnknown(value) {
				// It may turn out null.
				isHidden = true
			}
			return v == nil || value != nil
		})
		switch {
		case isHidden && !tree.IsZero(defaults) || tree.IsUnknown(defaults):
			missing = missing.with(section, tree.Unknown{})
		case len(entries) > 0:
			missing = missing.with(section, entries)
		}
	}
	return missing
}

func (d Defaults) with(section string, entries any) Defaults {
	if d == nil {
		d = Defaults{}
	}
	d[section] = entries
	return d
}

// In returns a manifest with the defaults that it does not set itself. It does not change the manifest.
func (d Defaults) In(manifest tree.Object) tree.Object {
	metadata, isKnown := manifest["metadata"].(tree.Object)
	missing := d.For(manifest)
	if !isKnown || missing == nil {
		return manifest
	}
	manifest, metadata = maps.Clone(manifest), maps.Clone(metadata)
	manifest["metadata"] = metadata
	for section, defaults := range missing {
		own, isMap := metadata[section].(tree.Object)
		if entries, isKnown := defaults.(tree.Object); !isKnown {
			metadata[section] = defaults
		} else if isMap || metadata[section] == nil {
			merged := tree.Object{}
			maps.Copy(merged, own)
			maps.Copy(merged, entries)
			metadata[section] = merged
		}
	}
	return manifest
}

// Has reports whether a path into a manifest leads to one of the defaults.
func (d Defaults) Has(path tree.Path) bool {
	return len(path) == 3 && path.Get(tree.Object{"metadata": tree.Object(d)}) != nil
}
