package benchmark

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-kubernetes/internal/test/acceptance"
	"terraform-provider-kubernetes/internal/test/testcluster"
)

// slowPlan is the time from which a plan is run once rather than three times.
const slowPlan = 15 * time.Second

// A cell is one contender at one workload.
type cell struct {
	workload  workload
	contender contender
	scale     float64
	// bare leaves the cluster without CRDs, and so must come first on its site.
	bare        bool
	remoteState bool
}

// cost is that of one command.
type cost struct {
	usage
	elapsed time.Duration
	// totalCPU is that of Terraform and the provider together.
	totalCPU time.Duration
	requests int
}

type result struct {
	// name is WORKLOAD/CONTENDER.
	name        string
	objects     int
	apply, plan cost
	stateSize   int
}

func cellName(t *testing.T) string {
	_, name, _ := strings.Cut(t.Name(), "/")
	return name
}

func (c cell) measure(t *testing.T, s *site, p programs) result {
	w := acceptance.NewWorkspace(t, acceptance.Terraform, s.Cluster)
	objects := c.workload.objects(t, w.Namespace, c.scale)
	c.writeModule(t, w, objects)
	c.initialise(t, w, s, p)
	c.prepareSite(t, w, s, objects)

	apply := c.time(t, w, s, "apply", "-auto-approve")
	plan := func() cost { return c.time(t, w, s, "plan", "-detailed-exitcode") }
	plans := []cost{plan()}
	if plans[0].elapsed < slowPlan {
		plans = append(plans, plan(), plan())
	}
	slices.SortFunc(plans, func(a, b cost) int { return cmp.Compare(a.elapsed, b.elapsed) })

	if !c.contender.isFloor() && apply.requests < len(objects) {
		t.Fatalf("the apply made %d requests for %d objects", apply.requests, len(objects))
	}
	return result{objects: len(objects), apply: apply, plan: plans[len(plans)/2], stateSize: c.stateSize(w)}
}

func (c cell) writeModule(t *testing.T, w *acceptance.Workspace, objects []json.RawMessage) {
	check(t, os.Mkdir(w.Path("objects"), 0o700))
	for i, object := range objects {
		w.Write(fmt.Sprintf("objects/%04d.json", i), string(object))
	}
	w.Config(c.contender.configuration())
	if c.remoteState {
		w.Write("backend.tf", serveState(t))
	}
}

// initialise undoes what the harness has set for the tests' sake, and installs the contender.
func (c cell) initialise(t *testing.T, w *acceptance.Workspace, s *site, p programs) {
	w.Setenv("TF_DISABLE_PLUGIN_TLS", "")
	w.Setenv("GOGC", "")
	uninstallProviders(t, w)
	if c.contender.isFloor() {
		w.Write("providers.tf", "")
		w.Succeed("init")
		return
	}
	kubeconfig := w.Path("contender.kubeconfig")
	check(t, s.WriteKubeconfig(kubeconfig, testcluster.Access{Token: s.token}))
	w.Write("providers.tf", c.contender.provider.configuration(kubeconfig))
	w.Succeed("init")
	p.installMeter(t, w, c.contender.provider)
}

// prepareSite makes the cluster as every other contender found it.
func (c cell) prepareSite(t *testing.T, w *acceptance.Workspace, s *site, objects []json.RawMessage) {
	s.removeLeftovers(w)
	if c.contender.isFloor() {
		return
	}
	if !c.bare {
		s.installCRDs(t, w)
	}
	s.awaitQuiet(t)
	s.fillCaches(t)

	s.leftovers = []string{"namespace/" + w.Namespace}
	for _, object := range objects {
		if metadata := metadataOf(t, object); metadata.Namespace == "" {
			s.leftovers = append(s.leftovers, metadata.Kind+"/"+metadata.Name)
		}
	}
}

// time runs a command of Terraform that must succeed.
func (c cell) time(t *testing.T, w *acceptance.Workspace, s *site, args ...string) cost {
	meterDir := t.TempDir()
	w.Setenv("METER_DIR", meterDir)
	if *profileDir != "" && c.contender.provider == ours {
		collectProfiles(t, w, args[0])
	}
	s.awaitQuiet(t)
	before := s.requests(t)[contenderName]

	command, start := w.Command(string(w.CLI), args...), time.Now()
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", args[0], err, output)
	}
	return cost{
		elapsed:  time.Since(start),
		totalCPU: command.ProcessState.UserTime() + command.ProcessState.SystemTime(),
		usage:    readUsage(t, meterDir),
		requests: s.requests(t)[contenderName] - before,
	}
}

func (c cell) stateSize(w *acceptance.Workspace) int {
	if c.remoteState {
		return len(w.Succeed("state", "pull").Stdout)
	}
	return len(w.Read("terraform.tfstate"))
}
