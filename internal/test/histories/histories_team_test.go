package histories

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/tree"
)

const teamsConfig = `
locals { given = jsondecode(file("given.json")) }
resource "kubernetes_manifest" "it" {
  for_each  = local.given.manifests
  manifest  = each.value.manifest
  ownership = each.value.ownership
}`

const teamBundlesConfig = `
resource "kubernetes_bundle" %[1]q {
  for_each  = local.given.bundles.%[1]s
  name      = each.key
  namespace = var.ns
  manifests = each.value
  hooks     = "run"
  dynamic "override" {
    for_each = local.given.overrides[each.key]
    content {
      name            = override.value.name
      deletion_policy = lookup(override.value, "deletion_policy", null)
      ownership       = lookup(override.value, "ownership", null)
    }
  }
  lifecycle { create_before_destroy = %[2]t }
}`

// The names of the two resource blocks for bundles.
const (
	deletesFirst = "deletes_first"
	createsFirst = "creates_first"
)

// teamsInput is what the configuration reads.
type teamsInput struct {
	// Bundles has the texts by resource block and name.
	Bundles   map[string]map[string]string `json:"bundles"`
	Manifests map[string]tree.Object       `json:"manifests"`
	// Overrides go by the bundle's name.
	Overrides map[string][]tree.Object `json:"overrides"`
}

// A holder is the resource that declares an object.
type holder string

const (
	nobody      holder = ""
	bundleA     holder = "a"
	bundleB     holder = "b"
	ownManifest holder = "manifest"
)

// A team is one history: two bundles with hooks, and single manifests, that trade objects. The first
// bundle also has a Namespace with a kept ConfigMap in it.
type team struct {
	name, namespace string
	random          *rand.Rand
	block           string
	// present says which bundles are in the configuration, and hooks has the annotations of each hook by its name.
	present map[holder]bool
	hooks   map[string]tree.Object
	wares   []*ware
	// safe is the name of the kept ConfigMap. An override keeps "safe", and an annotation any other.
	safe                   string
	hasSafe, hasItsOwnRoom bool
	log                    []string
}

// A ware is an object that is traded.
type ware struct {
	kind, name string
	holder     holder
	// giver is the resource from which it has moved in the last trade.
	giver       holder
	value, wave int
	isImmutable bool
}

func newTeam(namespace string, seed uint64) *team {
	m := &team{
		name: fmt.Sprint("t", seed), namespace: namespace, random: rand.New(rand.NewPCG(seed, 2)),
		// Neighbours differ, so that any two histories try both orders of a replacement.
		block:   []string{deletesFirst, createsFirst}[seed%2],
		present: map[holder]bool{bundleA: true, bundleB: true}, hooks: map[string]tree.Object{},
		hasSafe: true, hasItsOwnRoom: true,
	}
	m.safe = pick(m.random, "safe", "annotated")
	for i, kind := range []string{"ConfigMap", "ConfigMap", "ConfigMap", "Secret"} {
		m.wares = append(m.wares, &ware{kind: kind, name: fmt.Sprint(m.name, "-ware", i), holder: m.anyHolder(), isImmutable: i == 0})
	}
	events := []string{"pre-install", "pre-install,pre-upgrade", "post-install,post-upgrade", "post-upgrade", "pre-delete", "post-delete"}
	for _, h := range []holder{bundleA, bundleB} {
		for i := range 2 {
			m.hooks[fmt.Sprint(m.bundleName(h), "-hook", i)] = tree.Object{
				"helm.sh/hook":               pick(m.random, events...),
				"helm.sh/hook-delete-policy": pick(m.random, "before-hook-creation", "hook-succeeded"),
			}
		}
	}
	m.note("%s, keeps %q, hooks %v", m.block, m.safe, m.hooks)
	return m
}

func (m *team) oneIn(n int) bool { return m.random.IntN(n) == 0 }

func (m *team) note(format string, args ...any) { m.log = append(m.log, fmt.Sprintf(format, args...)) }

func (m *team) bundleName(h holder) string { return m.name + "-" + string(h) }

func (m *team) address(h holder) string {
	return fmt.Sprintf("kubernetes_bundle.%s[%q]", m.block, m.bundleName(h))
}

// room is the name of the first bundle's Namespace.
func (m *team) room() string { return m.namespace + "-" + m.name }

func (m *team) anyHolder() holder {
	if h := pick(m.random, bundleA, bundleA, bundleB, bundleB, ownManifest, nobody); h == ownManifest || m.present[h] {
		return h
	}
	return nobody
}

// trade changes who declares what. A Secret moves only in the explicit way, and so only out of a bundle that stays.
func (m *team) trade(mayAdopt bool) {
	for _, h := range []holder{bundleA, bundleB} {
		m.present[h] = !m.oneIn(7)
	}
	for _, w := range m.wares {
		was := w.holder
		if isOrphan := was != ownManifest && !m.present[was]; isOrphan || m.oneIn(3) {
			w.holder = m.anyHolder()
		}
		switch w.giver = nobody; {
		case was == w.holder || w.holder == nobody:
		case w.kind == "Secret" && was != nobody && (!m.present[was] || !mayAdopt):
			w.holder = nobody
		default:
			w.giver = was
		}
	}
	if m.oneIn(2) {
		m.hasItsOwnRoom = !m.oneIn(3)
		m.hasSafe = m.hasItsOwnRoom && m.oneIn(2)
	}
}

// edit changes values and waves.
func (m *team) edit(immutablesToo bool) {
	for _, w := range m.wares {
		if m.oneIn(4) && (immutablesToo || !w.isImmutable) {
			w.value++
		}
		if m.oneIn(6) {
			w.wave = m.random.IntN(3) - 1
		}
	}
}

// disband takes everything out of the configuration.
func (m *team) disband() {
	clear(m.present)
	for _, w := range m.wares {
		w.holder = nobody
	}
}

func (m *team) String() string {
	text := fmt.Sprintf("bundles %v, Namespace %t, kept object %t;", m.present, m.hasItsOwnRoom, m.hasSafe)
	for _, w := range m.wares {
		text += fmt.Sprintf(" %s=%d in %q wave %d,", w.name, w.value, w.holder, w.wave)
	}
	return text
}

func plainObject(kind, namespace, name string, annotations tree.Object) tree.Object {
	metadata := tree.Object{"name": name}
	if namespace != "" {
		metadata["namespace"] = namespace
	}
	if annotations != nil {
		metadata["annotations"] = annotations
	}
	return tree.Object{"apiVersion": "v1", "kind": kind, "metadata": metadata}
}

// text is valid base64, so that it serves a Secret too.
func (w *ware) text() string { return fmt.Sprintf("%04d", w.value) }

// movesExplicitly reports whether one resource keeps the ware for another to adopt.
func (w *ware) movesExplicitly() bool { return w.kind == "Secret" && w.giver != nobody }

func (m *team) overridesOf(h holder, ownership string) []tree.Object {
	overrides := []tree.Object{{"ownership": ownership, "name": nil}}
	if h == bundleA {
		overrides = append(overrides, tree.Object{"name": "safe", "deletion_policy": "keep"})
	}
	for _, w := range m.wares {
		switch {
		case w.movesExplicitly() && w.giver == h:
			overrides = append(overrides, tree.Object{"name": w.name, "deletion_policy": "keep"})
		case w.movesExplicitly() && w.holder == h:
			overrides = append(overrides, tree.Object{"name": w.name, "ownership": "adopt"})
		}
	}
	return overrides
}

func (w *ware) manifest(namespace string) tree.Object {
	manifest := plainObject(w.kind, namespace, w.name, tree.Object{"argocd.argoproj.io/sync-wave": fmt.Sprint(w.wave)})
	manifest["data"], manifest["immutable"] = tree.Object{"value": w.text()}, w.isImmutable
	return manifest
}

func (m *team) manifestsOf(h holder) []tree.Object {
	manifests := []tree.Object{plainObject("ConfigMap", m.namespace, m.bundleName(h)+"-anchor", nil)}
	for _, w := range m.wares {
		if w.holder == h {
			manifests = append(manifests, w.manifest(m.namespace))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.hooks)) {
		if strings.HasPrefix(name, m.bundleName(h)) {
			manifests = append(manifests, plainObject("ConfigMap", m.namespace, name, m.hooks[name]))
		}
	}
	if h == bundleA && m.hasItsOwnRoom {
		manifests = append(manifests, plainObject("Namespace", "", m.room(), nil))
	}
	if h == bundleA && m.hasSafe {
		annotations := map[string]tree.Object{"annotated": {"helm.sh/resource-policy": "keep"}}[m.safe]
		manifests = append(manifests, plainObject("ConfigMap", m.room(), m.safe, annotations))
	}
	return manifests
}
