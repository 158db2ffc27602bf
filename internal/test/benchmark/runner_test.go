package benchmark

import (
	"os"
	"testing"
	"time"

	"terraform-provider-kubernetes/internal/test/acceptance"
	"terraform-provider-kubernetes/internal/test/testcluster"
)

// A runner times the commands of one contender in a folder of its own.
type runner struct {
	*acceptance.Workspace
	t         *testing.T
	site      *site
	programs  programs
	contender contender
	// cell is WORKLOAD/CONTENDER.
	cell string
	// output is what the last command printed.
	output string
}

// cost is that of one step.
type cost struct {
	usage
	served
	elapsed time.Duration
	// cliCPU is that of Terraform without the provider, or that of kubectl and its diff program.
	cliCPU time.Duration
	// downloads are the requests to a chart repository.
	downloads int
}

const contenderConfig = "contender.kubeconfig"

// newRunner undoes what the harness has set for the tests' sake.
func (b *bench) newRunner(t *testing.T, s *site, cell string) *runner {
	w := acceptance.NewWorkspace(t, acceptance.Terraform, s.Cluster)
	w.Setenv("TF_DISABLE_PLUGIN_TLS", "")
	w.Setenv("GOGC", "")
	check(t, s.WriteKubeconfig(w.Path(contenderConfig), testcluster.Access{Token: s.token}))
	return &runner{Workspace: w, t: t, site: s, programs: b.programs, cell: cell}
}

func (r *runner) install(c contender) {
	r.contender = c
	if c.isKubectl() {
		// Whoever uses kubectl has its caches of discovery and OpenAPI filled.
		r.Exec("kubectl", "--kubeconfig="+contenderConfig, "api-resources")
		r.Exec("kubectl", "--kubeconfig="+contenderConfig, "apply", "--dry-run=client", "--filename="+objectsFolder+"/0000.json")
		return
	}
	uninstallProviders(r.t, r.Workspace)
	r.Config(c.configuration)
	r.Write("providers.tf", c.provider.configuration(r.Path(contenderConfig)))
	r.Succeed("init")
	r.programs.installMeter(r.t, r.Workspace, c.provider)
}

// time measures a step, which returns the CPU time of all its processes.
func (r *runner) time(name string, step func() time.Duration) cost {
	meterDir := r.t.TempDir()
	r.Setenv("METER_DIR", meterDir)
	if *profileDir != "" && r.contender.provider == ours {
		r.collectProfiles(name)
	}
	before, started := r.site.served(r.t), time.Now()
	cpu := step()
	elapsed, provider := time.Since(started), readUsage(r.t, meterDir)
	return cost{elapsed: elapsed, usage: provider, cliCPU: cpu - provider.cpu, served: r.site.served(r.t).since(before)}
}

// terraform times a command that must succeed.
func (r *runner) terraform(args ...string) cost {
	return r.time(args[0], func() time.Duration { return r.run(0, string(r.CLI), args...) })
}

func (r *runner) kubectl(wantCode int, verb string, flags ...string) time.Duration {
	return r.run(wantCode, "kubectl", append([]string{verb, "--server-side", "--kubeconfig=" + contenderConfig, "--filename=" + installFile}, flags...)...)
}

// run returns the CPU time of a program and its children.
func (r *runner) run(wantCode int, program string, args ...string) time.Duration {
	command := r.Command(program, args...)
	output, err := command.CombinedOutput()
	if r.output = string(output); command.ProcessState.ExitCode() != wantCode {
		r.t.Fatalf("%s %s should end with the status %d: %v\n%s", program, args[0], wantCode, err, output)
	}
	return command.ProcessState.UserTime() + command.ProcessState.SystemTime()
}

func (r *runner) stateSize() int {
	if local, err := os.Stat(r.Path("terraform.tfstate")); err == nil {
		return int(local.Size())
	}
	return len(r.Succeed("state", "pull").Stdout)
}
