package histories

import (
	"flag"
	"regexp"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"

	"terraform-provider-kubernetes/internal/test/acceptance"
	"terraform-provider-kubernetes/internal/test/faultproxy"
)

var chains = flag.Int("chains", 8, "how many random histories of resources that refer to each other to try on each CLI")

const (
	chainsPerModule = 25
	// eventfulSteps follow each other with no repair between them, so each starts from what the last has left.
	eventfulSteps = 4
	plantedSecret = "planted-secret"
)

// TestNothingIsLostOrPrinted plays random histories of resources that refer to
// each other. A step is a plan and its apply, and after each:
//
//   - no object has vanished unless the plan showed its deletion, or a warning named it;
//   - no Secret or claim has vanished unless its history asked for another;
//   - no field of someone else's has vanished;
//   - no planted secret is in any output;
//   - the CLI has not blamed the provider, which a [Workspace] checks by itself.
func TestNothingIsLostOrPrinted(t *testing.T) {
	forEachModule(t, *chains, chainsPerModule, func(t *testing.T, cli acceptance.CLI, seed uint64, count int) {
		newModel(t, cli, seed, count).play()
	})
}

// A model is a module whose chains share the runs of the CLI.
type model struct {
	*acceptance.Workspace
	t      *testing.T
	admin  dynamic.Interface
	chains []*chain
	steps  int
}

func newModel(t *testing.T, cli acceptance.CLI, seed uint64, count int) *model {
	w := acceptance.NewWorkspace(t, cli, acceptance.SharedCluster(t))
	w.Var("secret", plantedSecret)
	// A deletion spends its time waiting.
	w.Setenv("TF_CLI_ARGS_apply", "-parallelism=40")
	m := &model{Workspace: w, t: t, admin: w.Admin()}
	for i := range uint64(count) {
		m.chains = append(m.chains, newChain(m, seed+i))
	}
	w.Proxy().Inject(faultproxy.Rule{When: faultproxy.All(faultproxy.IsWrite, m.refuses), Fault: refuse})
	return m
}

func (m *model) play() {
	m.step(nil)
	for range eventfulSteps {
		var arguments []string
		for _, c := range m.chains {
			arguments = append(arguments, c.happen()...)
		}
		m.step(foreseenFailure, arguments...)
	}
	// Each member can stop one apply in that way.
	for range membersPerChain + 1 {
		if m.step(needsAnotherPlan).Code == acceptance.ExitOK {
			break
		}
	}
	m.checkPrinted(m.NoChanges())
	m.checkPrinted(m.Succeed("show"))
	for r := range m.members {
		r.expendable = true
	}
	m.step(nil, "-destroy")
	m.t.Logf("%d histories, %d steps", len(m.chains), m.steps)
}

var (
	// needsAnotherPlan matches the errors of an apply that would have to do more than its plan showed.
	needsAnotherPlan = regexp.MustCompile(`Its name has turned out to change|the next plan shows its replacement|This was not known at plan, which showed an update`)
	// foreseenFailure matches the errors that an eventful step may end in.
	foreseenFailure = regexp.MustCompile(`(?i)` + refusal + `|` + needsAnotherPlan.String())
)

func (m *model) step(mayFail *regexp.Regexp, arguments ...string) acceptance.Result {
	config := `variable "secret" { sensitive = true }`
	for _, c := range m.chains {
		config += c.hcl()
	}
	m.Config(config)
	before := m.census()
	plan := m.Succeed(append([]string{"plan", "-out=saved"}, arguments...)...)
	apply := m.Try("apply", "saved")
	m.steps += len(m.chains)

	m.checkPrinted(plan)
	m.checkPrinted(apply)
	for _, message := range strings.Split(apply.Printed(), "Error: ")[1:] {
		if mayFail == nil || !mayFail.MatchString(message) {
			m.fault(message, "the apply failed: %s", message)
		}
	}
	m.checkLosses(before, m.census(), plan)
	if m.t.Failed() {
		m.t.FailNow()
	}
	state := m.State()
	for r := range m.members {
		r.afterStep(state)
	}
	return apply
}

func (m *model) members(yield func(*member) bool) {
	for _, c := range m.chains {
		for _, r := range c.members {
			if !yield(r) {
				return
			}
		}
	}
}

// A counted object is what the invariants need to know of one.
type counted struct {
	name      string
	hasTheirs bool
}

// census returns the objects of this module by uid.
func (m *model) census() map[string]counted {
	objects := map[string]counted{}
	for _, kind := range memberKinds {
		list, err := m.admin.Resource(kind.resource).List(m.t.Context(), metav1.ListOptions{LabelSelector: "module=" + m.Namespace})
		check(m.t, err)
		for _, item := range list.Items {
			if item.GetDeletionTimestamp() == nil {
				objects[string(item.GetUID())] = counted{name: item.GetName(), hasTheirs: item.GetLabels()[theirLabel] != ""}
			}
		}
	}
	return objects
}

func (m *model) checkLosses(before, after map[string]counted, plan acceptance.Result) {
	printed := plan.Printed()
	for uid, was := range before {
		now, stays := after[uid]
		switch r := m.memberOf(was.name); {
		case stays && was.hasTheirs && !now.hasTheirs:
			m.fault(was.name, "%s has lost someone else's label", was.name)
		case stays:
		case !announces(printed, r.addresses[was.name], was.name):
			m.fault(was.name, "%s has vanished unannounced", was.name)
		case r.kind.holdsData && was.name == r.name && !r.expendable:
			m.fault(was.name, "%s holds data and was deleted, although nothing asked for another object", was.name)
		}
	}
}

func announces(plan, address, name string) bool {
	deletion := `# ` + regexp.QuoteMeta(address) + `( \(deposed object \w+\))? (will be destroyed|will be replaced|must be replaced|is tainted)`
	return regexp.MustCompile(deletion + `|Warning: \w+ \S+/` + name + ` (may|will) be replaced`).MatchString(plan)
}

func (m *model) memberOf(name string) *member {
	for r := range m.members {
		if r.addresses[name] != "" {
			return r
		}
	}
	m.t.Fatalf("no history has an object called %s", name)
	return nil
}

// The second is the first in base64, as a Secret's data has it.
var planted = regexp.MustCompile(plantedSecret + `|cGxhbnRlZC1zZWNyZX`)

func (m *model) checkPrinted(result acceptance.Result) {
	for block := range strings.SplitSeq(result.Stdout+result.Stderr, "# kubernetes_manifest.") {
		if planted.MatchString(block) {
			m.fault(block, "a secret is printed: %s", block)
		}
	}
}

var seedInName = regexp.MustCompile(`seed\d+`)

// fault fails the test, and logs the history that a text names first.
func (m *model) fault(text, format string, arguments ...any) {
	m.t.Errorf(format, arguments...)
	if at := slices.IndexFunc(m.chains, func(c *chain) bool { return c.name == seedInName.FindString(text) }); at >= 0 {
		m.t.Log(strings.Join(m.chains[at].log, "\n"))
	}
}
