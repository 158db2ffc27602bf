package histories

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform-provider-kubernetes/internal/test/acceptance"
	"terraform-provider-kubernetes/internal/test/faultproxy"
	"terraform-provider-kubernetes/internal/tree"
)

var bundleHistories = flag.Int("bundle-histories", 2, "how many random histories of a bundle to try")

const (
	bundleMembers = 9
	bundleRounds  = 3
)

const bundleHistoryConfig = `
locals { given = jsondecode(file("given.json")) }
variable "word" { sensitive = true }
resource "terraform_data" "late" { triggers_replace = local.given.late }
resource "kubernetes_bundle" "it" {
  name      = "${var.ns}-${local.given.name}"
  namespace = var.ns
  manifests = [
    local.given.manifests,
    terraform_data.late.id == "" ? "" : local.given.text,
    { apiVersion = "v1", kind = "Secret", metadata = { name = "login" }, stringData = { word = var.word } },
    { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "link" }, data = { url = "https://${var.word}@example.com" } },
  ]
  sensitive_values = [var.word]
  hide_values      = local.given.hide
  dynamic "override" {
    for_each = local.given.overrides
    content {
      name = override.key
      field_manager {
        force_conflicts     = override.value.force
        revert_manual_edits = override.value.revert
      }
    }
  }
  lifecycle { create_before_destroy = %t }
}`

var plantedWord = regexp.MustCompile(`planted-word|cGxhbnRlZC13b3Jk`)

// TestBundleHistories lets the histories of single objects happen inside a bundle.
// Besides, objects join and leave, the bundle is renamed and replaced, a text is
// unknown at plan, and applies fail. No declared object may vanish, none may be
// forgotten, a controller's fields stay, and no secret is printed.
func TestBundleHistories(t *testing.T) {
	forEachModule(t, *bundleHistories, 1, func(t *testing.T, cli acceptance.CLI, seed uint64, _ int) {
		b := newBundleHistory(t, acceptance.NewWorkspace(t, cli, acceptance.SharedCluster(t)), seed)
		for round := range bundleRounds {
			b.play(round)
		}
		b.declared = map[*history]bool{}
		b.run(acceptance.ExitOK, "destroy", "-auto-approve")
		b.check()
	})
}

type bundleHistory struct {
	t       *testing.T
	w       *acceptance.Workspace
	random  *rand.Rand
	members []*history
	// declared has the members that are in the manifests now.
	declared map[*history]bool
	// name and late change now and then. A new late makes a text unknown at plan.
	name, late int
	hide       bool
	// failing is the name of the object whose writes are refused, if any.
	failing atomic.Pointer[string]
}

func newBundleHistory(t *testing.T, w *acceptance.Workspace, seed uint64) *bundleHistory {
	b := &bundleHistory{t: t, w: w, random: rand.New(rand.NewPCG(seed, 1)), declared: map[*history]bool{}, hide: seed%3 == 1}
	// Neighbours differ, so that any two histories try both orders of a replacement.
	createsFirst := seed%2 == 0
	for i := range uint64(bundleMembers) {
		h := newHistory(t, w, seed*bundleMembers+i)
		// A successor that is created first has no record of manual edits, and needs another apply to revert them.
		h.revert = h.revert && !createsFirst
		b.members = append(b.members, h)
	}
	w.Config(fmt.Sprintf(bundleHistoryConfig, createsFirst))
	isFailing := func(r faultproxy.Request) bool {
		name := b.failing.Load()
		return name != nil && faultproxy.IsWrite(r) && faultproxy.Named(*name)(r)
	}
	w.Proxy().Inject(faultproxy.Rule{When: isFailing, Fault: faultproxy.Status(http.StatusBadRequest)})
	return b
}

func (b *bundleHistory) oneIn(n int) bool { return b.random.IntN(n) == 0 }

// play has one apply that may fail, and then changes the configuration again before the one that must converge.
func (b *bundleHistory) play(round int) {
	args := []string{"apply", "-auto-approve"}
	switch {
	case round == 1 || round > 1 && b.oneIn(3):
		args = append(args, "-replace=kubernetes_bundle.it")
	case b.oneIn(3):
		// A replacement finds its objects by the bundle's name, so that changes only in an update.
		b.name++
	}
	b.change(fmt.Sprint(round))
	if b.oneIn(4) {
		args = append(args, "-refresh=false")
	}
	b.failing.Store(&pick(b.random, b.members...).name)
	b.t.Logf("%v, in which %s fails", args, *b.failing.Load())
	b.run(anyExit, args...)
	b.failing.Store(nil)

	b.change(fmt.Sprint(round, "b"))
	b.run(acceptance.ExitOK, "apply", "-auto-approve")
	b.run(acceptance.ExitOK, "plan", "-detailed-exitcode")
	b.check()
}

func (b *bundleHistory) change(step string) {
	var manifests []any
	var text strings.Builder
	overrides := tree.Object{}
	for _, h := range b.members {
		h.happen(h.editManifest, h.editManifest, h.editByHand, h.controllerWrites, h.deleteOutside)
		if b.declared[h] = !b.oneIn(5); !b.declared[h] {
			h.log = append(h.log, "left the bundle")
			continue
		}
		overrides[h.name] = tree.Object{"force": h.force, "revert": h.revert}
		if b.oneIn(2) {
			manifests = append(manifests, h.manifest)
		} else {
			text.WriteString("---\n" + acceptance.ToJSON(b.t, h.manifest) + "\n")
		}
	}
	if b.oneIn(3) {
		b.late++
	}
	b.t.Logf("step %s: name %d, late %d", step, b.name, b.late)
	b.w.Var("word", "planted-word-"+step)
	b.w.Write("given.json", acceptance.ToJSON(b.t, tree.Object{
		"manifests": manifests, "text": text.String(), "overrides": overrides, "name": b.name, "late": b.late, "hide": b.hide,
	}))
}

const anyExit = -1

// run checks what must hold after any run of the CLI.
func (b *bundleHistory) run(exit int, args ...string) {
	b.t.Helper()
	before := b.uids()
	result := b.w.Try(args...)
	if exit != anyExit && result.Code != exit || plantedWord.MatchString(result.Printed()) {
		b.t.Fatalf("%v ended with status %d, or printed a secret:\n%s%s", args, result.Code, result.Stdout, result.Stderr)
	}
	after, inventory := b.uids(), b.w.Inventory()
	for _, h := range b.members {
		switch {
		case b.declared[h] && before[h] != "" && after[h] != before[h]:
			b.t.Fatalf("%s is declared, and was deleted:\n%s%s", h.name, result.Stdout, result.Stderr)
		case after[h] != "" && !slices.Contains(inventory, h.name):
			b.t.Fatalf("%s exists, and is not in the inventory:\n%s%s", h.name, result.Stdout, result.Stderr)
		case after[h] == "":
			h.controllers = nil
		}
	}
}

func (b *bundleHistory) uids() map[*history]string {
	uids := map[*history]string{}
	for _, h := range b.members {
		if live, err := h.resource.Get(b.t.Context(), h.name, metav1.GetOptions{}); err == nil {
			uids[h] = string(live.GetUID())
		}
	}
	return uids
}

func (b *bundleHistory) check() {
	uids := b.uids()
	for _, h := range b.members {
		if b.declared[h] {
			h.check()
		} else if uids[h] != "" {
			b.t.Fatalf("%s has left the bundle, and still exists", h.name)
		}
	}
}
