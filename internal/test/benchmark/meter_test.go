package benchmark

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"terraform-provider-kubernetes/internal/test/acceptance"
)

// programs are the paths of the commands in cmd/. There is no profiled one unless the run asks for profiles.
type programs struct{ meter, profiled string }

func buildPrograms(t *testing.T) programs {
	built := programs{meter: build(t, "meter")}
	if *profileDir != "" {
		built.profiled = build(t, "profiled")
	}
	return built
}

func build(t *testing.T, command string) string {
	path := filepath.Join(t.TempDir(), command)
	if out, err := exec.Command("go", "build", acceptance.BuildTags, "-o", path, "./cmd/"+command).CombinedOutput(); err != nil {
		t.Fatalf("building %s: %v\n%s", command, err, out)
	}
	return path
}

// installMeter puts the meter in the place of an initialised module's provider.
// The provider stays in the package, since Terraform's checksum of it is part of its cost.
func (p programs) installMeter(t *testing.T, w *acceptance.Workspace, provider providerRelease) {
	installed := w.Path(".terraform/providers")
	binaries, err := filepath.Glob(filepath.Join(installed, "*/*/*/*/*/terraform-provider-*"))
	if err != nil || len(binaries) != 1 {
		t.Fatalf("the module has the providers %q, want one: %v", binaries, err)
	}
	metered, err := filepath.EvalSymlinks(binaries[0])
	check(t, err)
	if provider.binary != nil {
		metered = *provider.binary
	}
	if provider == ours && p.profiled != "" {
		metered = p.profiled
	}

	entry := filepath.Join(w.Path("mirror"), strings.TrimPrefix(binaries[0], installed))
	check(t, os.MkdirAll(filepath.Dir(entry), 0o700))
	check(t, os.Symlink(p.meter, entry))
	check(t, os.Symlink(metered, filepath.Join(filepath.Dir(entry), "metered")))
	uninstallProviders(t, w)
	w.Succeed("init", "-plugin-dir="+w.Path("mirror"))
}

func uninstallProviders(t *testing.T, w *acceptance.Workspace) {
	check(t, os.RemoveAll(w.Path(".terraform/providers")))
	check(t, os.RemoveAll(w.Path(".terraform.lock.hcl")))
}

// usage is what a provider took during one command.
type usage struct {
	cpu        time.Duration
	peakMemory int64
}

// readUsage sums up the meter's files. The processes ran one after another, so the peak is the highest.
func readUsage(t *testing.T, dir string) (total usage) {
	records, err := os.ReadDir(dir)
	check(t, err)
	for _, record := range records {
		var one usage
		if _, err := fmt.Sscan(readFile(t, filepath.Join(dir, record.Name())), &one.cpu, &one.peakMemory); err != nil {
			t.Fatalf("a process of the provider failed or was killed, and its usage is lost: %v", err)
		}
		total = usage{cpu: total.cpu + one.cpu, peakMemory: max(total.peakMemory, one.peakMemory)}
	}
	return total
}

// collectProfiles has the profiles of the next command replace those in the cell's folder for it.
func (r *runner) collectProfiles(command string) {
	dir := filepath.Join(*profileDir, r.cell, command)
	check(r.t, os.RemoveAll(dir))
	check(r.t, os.MkdirAll(dir, 0o755))
	r.Setenv("PROFILE_DIR", dir)
}
