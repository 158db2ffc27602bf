package crd

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/tree"
)

// A trial takes the objects in one live version, and puts them through the
// planned schemas that they will meet.
type trial struct {
	source  *version
	targets []*version
	// onlyWritten limits the trial to the objects that somebody writes in the
	// source version. A version that stores nothing harms no others.
	onlyWritten bool

	invalid, erased, mistyped tally
	// blocksApply means that this run applies one of the mistyped objects.
	blocksApply bool
}

// trials returns one trial for each live version whose objects a change may harm.
func (c change) trials() []*trial {
	var trials []*trial
	storage := c.planned.storage()
	for _, source := range c.liveVersions(func(v *version) bool { return v.served || c.live.hasStored(v) }) {
		t := &trial{source: source, onlyWritten: !c.live.hasStored(source) && source != c.live.nearestToStorage() && source.name != storage.name}
		// The server prunes a stored object by the schema of its version, also if that is not served.
		if same := c.planned.version(source.name); same != nil && (same.served || !t.onlyWritten) {
			t.aimAt(same)
		}
		// All that can be seen of any other version is tried with the storage version.
		if (source.served || source.storage) && !c.convertsByWebhook(source) {
			if c.moves(source) {
				t.aimAt(storage)
			}
			if through := c.planned.nearestToStorage(); through != nil && c.rewritesAll() && c.live.hasStored(source) {
				t.aimAt(through)
			}
		}
		if len(t.targets) > 0 {
			trials = append(trials, t)
		}
	}
	return trials
}

// aimAt adds a target, unless it can do no harm.
func (t *trial) aimAt(target *version) {
	if !slices.Contains(t.targets, target) && !t.source.judgesLike(target) {
		t.targets = append(t.targets, target)
	}
}

// readIn returns the version in which the objects are listed, or nil if none is served.
func (t *trial) readIn() *version {
	if t.source.served {
		return t.source
	}
	return t.source.of.nearestToStorage()
}

// moves reports whether the change gives the objects that are stored in a
// version a new way into another: a new storage version, a migration, or the
// end of the webhook that converted them.
func (c change) moves(v *version) bool {
	if !c.live.hasStored(v) || v.name == c.planned.storage().name {
		return false
	}
	return c.live.storage().name != c.planned.storage().name || c.rewritesAll() || c.live.hasWebhook() && !c.endsWithWebhook()
}

// convertsByWebhook reports whether a webhook decides what becomes of the objects that leave a version.
func (c change) convertsByWebhook(v *version) bool {
	return c.endsWithWebhook() || c.live.hasWebhook() && c.dropsStored(v)
}

func (t *trial) mayLose() bool {
	return slices.ContainsFunc(t.targets, func(target *version) bool { return mayLose(t.source, target) })
}

// A subject is one object in a trial.
type subject struct {
	live tree.Object
	// apply is nil unless this run rewrites the object.
	apply   *Apply
	release release
}

// A harm is what a planned schema does to one object.
type harm struct {
	// broken are the rules that it would newly break.
	broken []violation
	// erased are the values that it would lose, and mistyped the stored ones that would have the wrong type.
	erased, mistyped tree.Paths
}

// try adds an object to the tallies of what the targets would do to it.
func (t *trial) try(ctx context.Context, s subject) error {
	inSource := func(entry ownership.Entry) bool { return entry["apiVersion"] == t.source.apiVersion() }
	if t.onlyWritten && !ownership.LedgerOf(s.live).Has(inSource) {
		return nil
	}
	var broken, erased, mistyped []string
	for _, target := range t.targets {
		h, err := t.harm(ctx, s, target)
		if err != nil {
			return err
		}
		for _, found := range h.broken {
			broken = append(broken, strings.TrimSpace(found.path.Pattern().String()+" "+found.rule))
		}
		erased, mistyped = append(erased, patterns(h.erased)...), append(mistyped, patterns(h.mistyped)...)
	}
	t.invalid.addIfAny(s.live, broken)
	t.erased.addIfAny(s.live, erased)
	t.mistyped.addIfAny(s.live, mistyped)
	t.blocksApply = t.blocksApply || s.apply != nil && len(mistyped) > 0
	return nil
}

func patterns(paths tree.Paths) []string {
	texts := make([]string, len(paths))
	for i, path := range paths {
		texts[i] = path.Pattern().String()
	}
	return texts
}

// harm tries a target on an object as the run will leave it.
func (t *trial) harm(ctx context.Context, s subject, target *version) (harm, error) {
	before, beforeErr := t.source.checker(s.release)
	stored, storedErr := t.source.of.storage().checker(s.release)
	after, afterErr := target.checker(s.release)
	err := cmp.Or(beforeErr, storedErr, afterErr)
	if err == nil && !t.source.served {
		s.live = before.decoded(s.live, t.source.apiVersion())
	}
	w := write{object: s.live}
	if err == nil && s.apply != nil {
		w.object, w.open, err = s.apply.outcome(s.live, t.source, target.of)
	}
	if err != nil {
		return harm{}, err
	}
	pruned := tree.Copy(w.object)
	after.prune(pruned)
	w.old = after.decoded(s.live, target.apiVersion())
	h := harm{erased: lost(w.object, pruned, before, stored), mistyped: mistyped(w.old, after.structural, nil)}
	// A value that only the manifest has is not there to be lost.
	h.erased = slices.DeleteFunc(h.erased, func(path tree.Path) bool { return len(path.Pattern().Expand(s.live)) == 0 })
	if !target.served || target.name != t.source.name && !t.source.storage {
		// Only a served version validates. An older one hides the fields that it lacks, so objects would only seem to miss them.
		return h, nil
	}
	w.object, w.open = after.decoded(pruned, target.apiVersion()), append(w.open, h.mistyped...)
	if h.broken = after.check(ctx, w); len(h.broken) > 0 {
		already := before.check(ctx, write{object: s.live, old: s.live})
		h.broken = slices.DeleteFunc(h.broken, func(v violation) bool { return slices.ContainsFunc(already, v.resembles) })
	}
	return h, nil
}
