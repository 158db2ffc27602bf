package crd

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/tree"
)

// A change leads from a live CRD to a planned one.
type change struct {
	live, planned *Definition
	// liveWebhookDown is set once a migration has found that out.
	liveWebhookDown bool
}

func newChange(live, planned tree.Object) (c change, err error) {
	if c.live, err = Define(live); err != nil {
		return change{}, err
	}
	c.planned, err = Define(planned)
	return c, err
}

// replaces reports whether the change needs a new CRD, which is a deletion and no upgrade.
func (c change) replaces() bool {
	return c.live.kind != c.planned.kind || c.live.plural != c.planned.plural || c.live.namespaced != c.planned.namespaced
}

// liveVersions returns the versions of the live CRD that match.
func (c change) liveVersions(match func(*version) bool) []*version {
	return slices.DeleteFunc(slices.Clone(c.live.versions), func(v *version) bool { return !match(v) })
}

func (c change) drops(v *version) bool { return c.planned.version(v.name) == nil }

func (c change) dropsStored(v *version) bool { return c.drops(v) && c.live.hasStored(v) }

func (c change) stopsServing(v *version) bool { return v.served && !c.planned.Serves(v.name) }

// rewritesAll reports whether every object has to be stored anew.
func (c change) rewritesAll() bool { return c.live.find(c.dropsStored) != nil }

func (c change) targetIsNew() bool { return c.live.version(c.planned.storage().name) == nil }

// endsWithWebhook also holds if the planned CRD says nothing about a
// conversion that an operator has added to the live one.
func (c change) endsWithWebhook() bool {
	addedConversion := func(entry ownership.Entry) bool {
		spec := tree.At("f:spec").Get(entry["fieldsV1"])
		return tree.At("f:conversion", "f:strategy").Get(spec) != nil && tree.At("f:versions").Get(spec) == nil
	}
	if conversionPath.Get(c.planned.manifest) == nil {
		return c.live.hasWebhook() && ownership.LedgerOf(c.live.manifest).Has(addedConversion)
	}
	return c.planned.hasWebhook()
}

// Bridge returns the planned CRD with the versions that it drops, and their
// conversion, still in it. That is what a [Migration] writes first, and what a
// plan can try out, since the server refuses to drop a stored version.
//
// It reports false if the change drops no version, and so needs no migration.
// The live CRD must be whole, as the server returned it.
func Bridge(live, planned tree.Object) (tree.Object, bool) {
	c, err := newChange(live, planned)
	if err != nil || c.replaces() || c.live.find(c.drops) == nil {
		return nil, false
	}
	return c.bridge(), true
}

func (c change) bridge() tree.Object {
	bridge := tree.Copy(c.planned.manifest)
	versions, _ := versionsPath.Get(bridge).([]any)
	if through := c.planned.nearestToStorage(); through != nil {
		for _, entry := range versions {
			if source, _ := entry.(tree.Object); source["name"] == through.name {
				mark(source)
			}
		}
	}
	for _, dropped := range c.liveVersions(c.drops) {
		kept := maps.Clone(dropped.source)
		kept["storage"], kept["deprecated"], kept["deprecationWarning"] = false, true, c.deprecation()
		versions = append(versions, tree.Copy(kept))
	}
	versionsPath.Set(bridge, versions)
	if c.keepsLiveWebhook() {
		conversionPath.Set(bridge, tree.Copy(conversionPath.Get(c.live.manifest)))
	}
	return bridge
}

// deprecation is the warning with which the bridge answers requests in a dropped version.
func (c change) deprecation() string {
	return "this API version is being removed, and its objects are moving to " + c.planned.storage().name
}

// keepsLiveWebhook reports whether the bridge converts as the live CRD does. The
// planned webhook may not run yet, but only it can know a new version.
func (c change) keepsLiveWebhook() bool {
	needsPlanned := c.planned.hasWebhook() && (c.targetIsNew() || c.liveWebhookDown)
	return c.live.hasWebhook() && !needsPlanned
}

func names(versions []*version) string {
	texts := make([]string, len(versions))
	for i, v := range versions {
		texts[i] = v.name
	}
	return strings.Join(texts, " and ")
}
