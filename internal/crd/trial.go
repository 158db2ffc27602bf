package crd

import (
	"context"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/tree"
)

// A trial reads the objects in one live version, and puts them through the
// planned schemas that they will meet.
type trial struct {
	source  *version
	targets []*version
	// onlyWritten limits the trial to the objects that somebody writes in the
	// source version. A version that stores nothing harms no others.
	onlyWritten bool

	invalid, erased tally
}

// trials returns one trial for each live version whose objects a change may harm.
func (c change) trials() []*trial {
	var trials []*trial
	storage := c.planned.storage()
	for _, source := range c.liveVersions(func(v *version) bool { return v.served }) {
		// What the storage version holds has to be read through another, if it is not served.
		standsIn := source == c.live.nearestToStorage() && !source.storage
		t := &trial{source: source, onlyWritten: !standsIn && !c.live.hasStored(source) && source.name != storage.name}
		if same := c.planned.version(source.name); same != nil && (same.served || !t.onlyWritten) && !source.judgesLike(same) {
			t.targets = append(t.targets, same)
		}
		moves := c.moves(source) && !c.convertsByWebhook(source)
		movesUnserved := standsIn && !c.endsWithWebhook() && !c.live.storage().judgesLike(storage)
		if (moves || movesUnserved) && !source.judgesLike(storage) && !slices.Contains(t.targets, storage) {
			t.targets = append(t.targets, storage)
		}
		if len(t.targets) > 0 {
			trials = append(trials, t)
		}
	}
	return trials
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

// try adds an object to the tallies of what the targets would do to it.
func (t *trial) try(ctx context.Context, object tree.Object) error {
	inSource := func(entry ownership.Entry) bool { return entry["apiVersion"] == t.source.apiVersion() }
	if t.onlyWritten && !ownership.LedgerOf(object).Has(inSource) {
		return nil
	}
	var broken, erased []string
	for _, target := range t.targets {
		violations, paths, err := t.harm(ctx, object, target)
		if err != nil {
			return err
		}
		for _, found := range violations {
			broken = append(broken, strings.TrimSpace(found.path.Pattern().String()+" "+found.rule))
		}
		for _, path := range paths {
			erased = append(erased, path.Pattern().String())
		}
	}
	if len(broken) > 0 {
		t.invalid.add(object, broken...)
	}
	if len(erased) > 0 {
		t.erased.add(object, erased...)
	}
	return nil
}

// harm returns the rules that an object would newly break under a target, and the values that it would lose.
func (t *trial) harm(ctx context.Context, object tree.Object, target *version) ([]violation, tree.Paths, error) {
	before, err := t.source.checker()
	if err != nil {
		return nil, nil, err
	}
	stored, err := t.source.of.storage().checker()
	if err != nil {
		return nil, nil, err
	}
	after, err := target.checker()
	if err != nil {
		return nil, nil, err
	}
	kept := tree.Copy(object)
	kept["apiVersion"] = target.apiVersion()
	after.prune(kept)
	erased := lost(object, kept, before, stored)
	if target.name != t.source.name && t.source != t.source.of.nearestToStorage() {
		// An older version hides the fields that it lacks, so objects would only seem to miss them.
		return nil, erased, nil
	}
	after.fillDefaults(kept)
	violations := after.check(ctx, write{object: kept, old: kept})
	if len(violations) > 0 {
		already := before.check(ctx, write{object: object, old: object})
		violations = slices.DeleteFunc(violations, func(v violation) bool { return slices.ContainsFunc(already, v.resembles) })
	}
	return violations, erased, nil
}
