package lifecycle

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"terraform-provider-kubernetes/internal/drift"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// Terraform plans a change twice, the second time during apply and knowing
// nothing of the first. What the first plan calls known, and the keys of each
// object in it, the second must repeat. So the outputs here come from state and
// configuration, which stay the same, and from live data only where nothing else can tell.

var (
	identityPaths = tree.Paths{tree.At("apiVersion"), tree.At("kind"), tree.At("metadata", "name"), kinds.NamespacePath}
	// lifelongPaths cannot change in an update, which has the uid as its precondition.
	lifelongPaths = slices.Concat(identityPaths, tree.Paths{kinds.UIDPath, tree.At("metadata", "creationTimestamp")})
)

// identity returns the parts of the declared manifest that name the object.
func (c *change) identity() tree.Object {
	identity := tree.Object{}
	for _, path := range identityPaths {
		path.Set(identity, path.Get(c.declared))
	}
	if tree.IsUnknown(c.declared["metadata"]) {
		identity["metadata"] = tree.Unknown{}
	}
	return tree.WithoutNulls(identity)
}

// priorShaped returns the object in state, with the keys that it has after the change.
func (c *change) priorShaped() tree.Object {
	return withStatusKey(c.prior.lastSeen(), c.config.Settings)
}

func withStatusKey(shaped tree.Object, s Settings) tree.Object {
	if s.Wait == nil {
		delete(shaped, "status")
	} else {
		status.Set(shaped, status.Get(shaped))
	}
	return shaped
}

// frame gives a shaped object the keys that the manifest adds. It reports false
// if that cannot be told, because an unknown value may turn out null.
func frame(shaped, manifest tree.Object, s Settings) bool {
	for key, value := range manifest {
		if _, present := shaped[key]; !present && tree.IsUnknown(value) {
			return false
		}
	}
	morph.Frame(shaped, manifest)
	withStatusKey(shaped, s)
	return !s.Unknown
}

// coarseOutputs promises only the object's identity.
func (c *change) coarseOutputs(shaped tree.Object) Outputs {
	if c.kind.Schema == nil || !frame(shaped, c.declared, c.config.Settings) {
		return unforeseeable
	}
	known := identityPaths
	if c.prior != nil && c.prior.uid() != "" {
		known = lifelongPaths
	}
	morph.Obscure(shaped, known)
	shaped["apiVersion"] = c.Ref.APIVersion
	return c.view(c.config.Settings, c.declared, nil).outputs(shaped)
}

// blindOutputs is coarseOutputs without the kind's schema. Only a built-in kind
// is sure not to gain a top-level field meanwhile.
func blindOutputs(prior, config *Resource) Outputs {
	shaped := prior.lastSeen()
	if !kinds.BuiltIn(prior.Ref().GroupKind().Group) || prior.Memory.Format == 0 || !frame(shaped, nil, config.Settings) {
		return unforeseeable
	}
	morph.Obscure(shaped, lifelongPaths[1:])
	return Outputs{Object: shaped, SensitiveObject: tree.Unknown{}}
}

// fineOutputs takes the object in state and turns unknown what the change touches.
func (c *change) fineOutputs(dryRun exchange) Outputs {
	shaped := c.priorShaped()
	frame(shaped, c.declared, c.config.Settings)
	seen := tree.Copy(shaped)
	for _, touched := range slices.Concat(c.declaredTouches(seen), c.sideEffects(dryRun, seen)) {
		if touched.Removed {
			morph.Withdraw(shaped, touched.Path, c.kind.Schema)
		} else {
			morph.Unsettle(shaped, touched.Path)
		}
	}
	outputs := c.view(c.config.Settings, c.declared, c.writeOnly.outline).outputs(shaped)
	if c.writeOnly.due && tree.Equal(c.prior.WriteOnlyVersion, c.config.WriteOnlyVersion) {
		// Terraform applies only a plan that differs from state, and nothing else may.
		outputs.SensitiveObject = tree.Unknown{}
	}
	return outputs
}

// declaredTouches returns the places in seen that the configuration changes or awaits.
func (c *change) declaredTouches(seen tree.Object) []drift.Change {
	var touches []drift.Change
	for _, change := range c.changes() {
		if !c.kind.Rules.Bulk.Cover(change.Path) && !status.Covers(change.Path) && !kinds.LastApplied.Covers(change.Path) {
			touches = append(touches, c.translated(change, c.after, seen))
		}
	}
	for _, path := range morph.Placeholders(morph.Outline(c.writeOnly.sentValues(), c.kind.Schema)) {
		touches = append(touches, c.translated(drift.Change{Path: path}, c.writeOnly.values, seen))
	}
	touches = append(touches, c.removals(c.discarded(), seen)...)
	if c.waits() {
		touches = append(touches, drift.Change{Path: status})
		for _, field := range c.config.Wait.Fields {
			if len(field.Path.Expand(seen)) == 0 {
				touches = append(touches, drift.Change{Path: field.Path})
			}
		}
	}
	return touches
}

func (c *change) translated(change drift.Change, from, seen tree.Object) drift.Change {
	path, found := c.kind.Schema.Translate(change.Path, from, seen)
	return drift.Change{Path: path, Removed: change.Removed && found}
}

func (c *change) removals(fields *fieldpath.Set, seen tree.Object) []drift.Change {
	var removals []drift.Change
	var covered tree.Paths
	for _, field := range ownership.Members(fields) {
		if path, found := c.document(seen).Locate(field); found && !covered.Cover(path) {
			covered = append(covered, path)
			removals = append(removals, drift.Change{Path: path, Removed: true})
		}
	}
	return removals
}
