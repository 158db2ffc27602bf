package benchmark

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"terraform-provider-kubernetes/internal/test/testcluster"
)

// start is the workload that starts the provider and nothing else.
const start = "start"

const (
	starts = 40
	// magicCookie is the constant by which a plugin knows that Terraform has started it.
	magicCookie = "TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"
)

// measureStarts starts this provider and the baseline in turns.
func (b *bench) measureStarts(t *testing.T) {
	binaries := map[string]string{"provider": *providerBinary}
	if *baselineBinary != "" {
		binaries[baseline.name] = *baselineBinary
	}
	timings := map[string][]cost{}
	// Terraform passes a certificate, for which a provider makes one of its own.
	authority, err := testcluster.NewAuthority()
	check(t, err)
	env := []string{magicCookie, "PLUGIN_PROTOCOL_VERSIONS=6", "PLUGIN_UNIX_SOCKET_DIR=" + t.TempDir(), "PLUGIN_CLIENT_CERT=" + string(authority.PEM)}
	for range starts {
		for name, binary := range binaries {
			timings[name] = append(timings[name], timeStart(t, binary, env))
		}
	}
	for name, binary := range binaries {
		file, err := os.Stat(binary)
		check(t, err)
		b.results[start+"/"+name] = result{starts: timings[name], bytes: int(file.Size())}
	}
}

// timeStart measures until the provider prints the address at which it listens.
func timeStart(t *testing.T, binary string, env []string) cost {
	provider := exec.CommandContext(t.Context(), binary)
	provider.Env = env
	stdout, err := provider.StdoutPipe()
	check(t, err)
	started := time.Now()
	check(t, provider.Start())
	handshake, err := bufio.NewReader(stdout).ReadString('\n')
	elapsed := time.Since(started)
	if !strings.Contains(handshake, "|grpc|") {
		t.Fatalf("%s printed %q in place of a handshake: %v", binary, handshake, err)
	}
	check(t, provider.Process.Kill())
	_ = provider.Wait() // It reports the kill.
	return cost{elapsed: elapsed}
}
