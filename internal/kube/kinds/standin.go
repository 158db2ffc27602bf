package kinds

import (
	"encoding/base64"
	"encoding/pem"

	"terraform-provider-kubernetes/internal/tree"
)

// StandIns returns the places in a manifest whose CA bundle holds no
// certificate. Install files put such a value where a controller will inject one.
func (r Rules) StandIns(manifest tree.Object) tree.Paths {
	var standIns tree.Paths
	for _, pattern := range r.Injected {
		for _, place := range pattern.Expand(manifest) {
			encoded, isKnown := place.Get(manifest).(string)
			bundle, _ := base64.StdEncoding.DecodeString(encoded)
			if block, _ := pem.Decode(bundle); isKnown && block == nil {
				standIns = append(standIns, place)
			}
		}
	}
	return standIns
}

// Blanks returns the keys that a fitted manifest declares empty, where a controller may fill them in.
func (r Rules) Blanks(manifest tree.Object) tree.Paths {
	var blanks tree.Paths
	for _, path := range r.Fillable {
		entries, _ := path.Get(manifest).(tree.Object)
		for _, key := range tree.Keys(entries) {
			if entries[key] == "" {
				blanks = append(blanks, path.Child(tree.Key(key)))
			}
		}
	}
	return blanks
}
