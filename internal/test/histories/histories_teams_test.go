package histories

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/test/acceptance"
	"terraform-provider-kubernetes/internal/test/faultproxy"
	"terraform-provider-kubernetes/internal/test/testcluster"
	"terraform-provider-kubernetes/internal/tree"
)

var (
	teamHistories = flag.Int("team-histories", 6, "how many random histories of resources that trade objects to try on each CLI")
	teamRounds    = flag.Int("team-rounds", 6, "how many of the six rounds each of them has between its install and its destroy")
)

const teamsPerModule = 20

// TestTeamHistories has bundles and manifests trade objects, while bundles come, go and are replaced,
// applies are refused and killed, state is lost, and the kubeconfig is another cluster's. Each apply
// may do only what its saved plan showed, and delete only what its review listed, also if .terraform is
// made anew between the two. The next one converges.
func TestTeamHistories(t *testing.T) {
	var played, steps atomic.Int64
	t.Cleanup(func() { t.Logf("histories: %d, steps: %d", played.Load(), steps.Load()) })
	other := sync.OnceValue(func() *testcluster.Cluster { return acceptance.FreshCluster(t) })
	forEachModule(t, *teamHistories, teamsPerModule, func(t *testing.T, cli acceptance.CLI, seed uint64, count int) {
		s := newTeamScene(t, cli, seed, count)
		rounds := []func(){s.trade, s.refuse, s.kill, s.loseState, func() { s.strayTo(other()) }}
		s.random.Shuffle(len(rounds), func(i, j int) { rounds[i], rounds[j] = rounds[j], rounds[i] })
		// Even the shortest history has a pipeline.
		rounds = rounds[:min(*teamRounds-1, len(rounds))]
		rounds = slices.Insert(rounds, s.random.IntN(len(rounds)+1), s.tradeInAPipeline)
		s.converge(s.plan("install"))
		for _, round := range rounds {
			round()
		}
		s.destroy()
		t.Logf("applies: %d, of which %d had to wait for another resource", s.applies, s.stops)
		played.Add(int64(count))
		steps.Add(int64(count * s.applies))
	})
}

// A teamScene is a root module whose teams share each run of the CLI.
type teamScene struct {
	*acceptance.Workspace
	t      *testing.T
	proxy  *faultproxy.Proxy
	random *rand.Rand
	teams  []*team
	// ownership is that of the single manifests, and lost has the addresses of the bundles that must adopt their objects.
	ownership string
	lost      []string
	// isAstray forbids an adoption, which may write to any cluster.
	isAstray       bool
	applies, stops int
}

func newTeamScene(t *testing.T, cli acceptance.CLI, seed uint64, count int) *teamScene {
	w := acceptance.NewWorkspace(t, cli, acceptance.SharedCluster(t))
	s := &teamScene{Workspace: w, t: t, proxy: w.Proxy(), random: rand.New(rand.NewPCG(seed, 3)), ownership: "create"}
	for i := range uint64(count) {
		s.teams = append(s.teams, newTeam(w.Namespace, seed+i))
	}
	w.Config(teamsConfig + fmt.Sprintf(teamBundlesConfig, deletesFirst, false) + fmt.Sprintf(teamBundlesConfig, createsFirst, true))
	// A bundle that waits for another to give an object up must not keep that one from being planned.
	w.Setenv("TF_CLI_ARGS_plan", fmt.Sprint("-parallelism=", 2*count+10))
	t.Cleanup(s.tellHistories)
	return s
}

func (s *teamScene) configure(title string) {
	input := teamsInput{
		Bundles:   map[string]map[string]string{deletesFirst: {}, createsFirst: {}},
		Manifests: map[string]tree.Object{}, Overrides: map[string][]tree.Object{},
	}
	for _, m := range s.teams {
		m.note("%s: %s", title, m)
		for _, h := range []holder{bundleA, bundleB} {
			input.Overrides[m.bundleName(h)] = m.overridesOf(h, ownershipOf(slices.Contains(s.lost, m.address(h))))
			for _, manifest := range m.manifestsOf(h) {
				if m.present[h] {
					input.Bundles[m.block][m.bundleName(h)] += "---\n" + acceptance.ToJSON(s.t, manifest) + "\n"
				}
			}
		}
		for _, w := range m.wares {
			if w.holder == ownManifest {
				input.Manifests[w.name] = tree.Object{"manifest": w.manifest(s.Namespace), "ownership": ownershipOf(s.ownership == "adopt" || w.movesExplicitly())}
			}
		}
	}
	s.Write("given.json", acceptance.ToJSON(s.t, input))
}

func ownershipOf(adopts bool) string {
	if adopts {
		return "adopt"
	}
	return "create"
}

// change lets each team trade and edit, and returns the flags that replace some of the bundles.
func (s *teamScene) change() (flags []string) {
	for _, m := range s.teams {
		m.trade(!s.isAstray)
		m.edit(true)
		if w := pick(m.random, m.wares...); m.oneIn(6) {
			m.note("%s is deleted with kubectl", w.name)
			s.deleteByHand(w)
		}
		if h := pick(m.random, bundleA, bundleB); m.present[h] && m.oneIn(2) {
			m.note("%s is replaced", m.bundleName(h))
			flags = append(flags, "-replace="+m.address(h))
		}
	}
	return flags
}

func (s *teamScene) deleteByHand(w *ware) {
	err := s.Admin().Resource(acceptance.CoreResource(w.kind)).Namespace(s.Namespace).Delete(s.t.Context(), w.name, metav1.DeleteOptions{})
	if !apierrors.IsNotFound(err) {
		check(s.t, err)
	}
}

func (s *teamScene) trade() {
	s.converge(s.plan("trade", s.change()...))
}

// tradeInAPipeline loses the notes of the plan. That may stop the apply, and no more.
func (s *teamScene) tradeInAPipeline() {
	plan := s.plan("trade in a pipeline", s.change()...)
	checkOutAnew(s.Workspace)
	s.apply(plan, func() acceptance.Result { return s.Try("apply", planFile) })
	s.resume()
}

// refuse fails the writes of one object or hook of each team.
func (s *teamScene) refuse() {
	plan := s.plan("refused", s.change()...)
	for _, m := range s.teams {
		name := pick(m.random, pick(m.random, m.wares...).name, m.bundleName(pick(m.random, bundleA, bundleB))+"-hook0")
		m.note("writes of %s are refused", name)
		s.proxy.Inject(faultproxy.Rule{When: faultproxy.All(faultproxy.Named(name), faultproxy.IsWrite), Fault: faultproxy.Status(http.StatusBadRequest)})
	}
	s.apply(plan, func() acceptance.Result { return s.Try("apply", planFile) })
	s.resume()
}

// kill ends the CLI and the provider at once, just after some write has taken effect.
func (s *teamScene) kill() {
	plan, before := s.plan("killed", s.change()...), s.Read(acceptance.StateFileName)
	earlier := s.snapshot(s.Admin())
	var struck atomic.Bool
	strike := faultproxy.Afterwards(faultproxy.Doing(func() { struck.Store(true) }, faultproxy.Stall))
	s.proxy.Inject(faultproxy.Rule{When: faultproxy.IsWrite, Skip: s.random.IntN(3 * len(s.teams)), Fault: strike})
	s.apply(plan, func() acceptance.Result { return s.KillOnce(struck.Load, "apply", planFile) })
	if !json.Valid([]byte(s.Read(acceptance.StateFileName))) {
		// The CLI was writing the file. A remote backend would still have the last state.
		s.Write(acceptance.StateFileName, before)
	}
	s.sweepOrphans()
	// Unlike a bundle, a single manifest cannot recognise what a killed create has made.
	s.ownership, s.lost = "adopt", s.createdSince(earlier)
	s.resume()
	s.ownership, s.lost = "create", nil
}

// createdSince returns the bundles whose create has ended since a snapshot. If the CLI was killed before it stored
// that, their objects look like those of another state.
func (s *teamScene) createdSince(earlier acceptance.Snapshot) (addresses []string) {
	known, hadObjects, isCreated, isUnfinished := map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, object := range earlier {
		stamp := kinds.Stamp(object.GetAnnotations()[kinds.StampAnnotation])
		known[string(stamp)] = true
		hadObjects[stamp.Bundle()] = hadObjects[stamp.Bundle()] || !stamp.IsEnded()
	}
	for _, object := range s.snapshot(s.Admin()) {
		stamp := object.GetAnnotations()[kinds.StampAnnotation]
		name := kinds.Stamp(stamp).Bundle()
		isCreated[name] = isCreated[name] || !known[stamp]
		isUnfinished[name] = isUnfinished[name] || object.GetAnnotations()[kinds.UnfinishedAnnotation] != ""
	}
	stored := s.State()
	for _, m := range s.teams {
		for _, h := range []holder{bundleA, bundleB} {
			// A replacement that deletes first keeps its stamp, and shows only by having left state.
			isReplaced := hadObjects[m.bundleName(h)] && !slices.Contains(stored, m.address(h))
			if name := m.bundleName(h); m.present[h] && (isCreated[name] || isReplaced) && !isUnfinished[name] {
				addresses = append(addresses, m.address(h))
			}
		}
	}
	return addresses
}

// sweepOrphans deletes what nobody will prune: between the delete and the create of a replacement,
// Terraform has no state of a bundle.
func (s *teamScene) sweepOrphans() {
	stored, live := s.State(), s.snapshot(s.Admin())
	for _, m := range s.teams {
		for _, w := range m.wares {
			isLostBy := func(h holder) bool {
				stamp := live[s.keyOf(w)].GetAnnotations()[kinds.StampAnnotation]
				return m.present[h] && !slices.Contains(stored, m.address(h)) && kinds.Stamp(stamp).Bundle() == m.bundleName(h)
			}
			if w.holder == nobody && live[s.keyOf(w)] != nil && (isLostBy(bundleA) || isLostBy(bundleB)) {
				m.note("%s is an orphan, and is deleted with kubectl", w.name)
				s.deleteByHand(w)
			}
		}
	}
}

// resume trades nothing, since an object that no state lists is found only by a resource that declares it.
func (s *teamScene) resume() {
	for _, m := range s.teams {
		m.edit(false)
	}
	plan := s.plan("resumed")
	if strings.Contains(plan.printed, "needs two applies") {
		s.apply(plan, func() acceptance.Result { return s.Try("apply", planFile) })
		plan = s.plan("resumed again")
	}
	s.converge(plan)
}

func (s *teamScene) loseState() {
	var lost []string
	for _, m := range s.teams {
		if h := pick(m.random, bundleA, bundleB); m.present[h] {
			m.note("%s is lost from state", m.bundleName(h))
			lost = append(lost, m.address(h))
		}
		// An adoption never replaces an object.
		m.edit(false)
	}
	if len(lost) > 0 {
		s.Succeed(append([]string{"state", "rm"}, lost...)...)
	}
	s.lost = lost
	s.converge(s.plan("state lost"))
	s.lost = nil
}

func (s *teamScene) destroy() {
	plan := s.plan("destroy", "-destroy")
	for _, m := range s.teams {
		m.disband()
	}
	s.succeed(plan)
}

func (s *teamScene) converge(plan savedPlan) {
	s.succeed(plan)
	s.NoChanges()
}

func (s *teamScene) succeed(plan savedPlan) {
	var result acceptance.Result
	s.apply(plan, func() acceptance.Result { result = s.Try("apply", planFile); return result })
	if result.Code != acceptance.ExitOK {
		// Terraform may come to the resource that gives an object up too late for the one that wants it.
		if strings.Count(result.Printed(), "Error: ") > strings.Count(result.Printed(), "t already exists") {
			s.t.Fatalf("the plan:\n%s\nthe apply:\n%s%s", plan.text, result.Stdout, result.Stderr)
		}
		s.stops++
		s.apply(s.plan("after a stop"), func() acceptance.Result { return s.Apply(planFile) })
	}
	s.sweepSpared(result.Printed())
	s.checkDeclared()
}

var spared = regexp.MustCompile(`the bundle that has replaced it would keep these: (.*?)\. They stay`)

// sweepSpared does as the warning of an old instance says, which cannot tell whether its successor would keep a Secret.
func (s *teamScene) sweepSpared(printed string) {
	named := strings.Join(spared.FindAllString(printed, -1), " ")
	for _, m := range s.teams {
		for _, w := range m.wares {
			if w.holder == nobody && strings.Contains(named, "Secret "+s.Namespace+"/"+w.name) {
				m.note("%s is spared, and is deleted with kubectl", w.name)
				s.deleteByHand(w)
			}
		}
	}
}
