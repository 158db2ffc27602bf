package main

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

const binary = "terraform-provider-kubernetes"

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){binary: main})
}

func TestByHand(t *testing.T) {
	for _, test := range []struct {
		args, want string
		status     int
	}{
		{"", "This is a Terraform and OpenTofu provider", 2},
		{"--help", "This is a Terraform and OpenTofu provider", 0},
		{"--version", binary + " dev\n", 0},
		{"convert --help", "Usage: " + binary + " convert", 0},
		{"convert -", `resource "kubernetes_manifest" "namespace_shop" {`, 0},
		{"convert missing.yaml", "Error: open missing.yaml", 1},
		{"convert --from-state", "Error: --from-state is gone. To move the resources of other providers, run: " + binary + " migrate", 2},
		{"migrate --help", "Usage: " + binary + " migrate", 0},
		{"review --help", "Usage: " + binary + " review", 0},
		{"review", "Error: the input is not JSON", 1},
		{"covert", `Error: unknown command "covert"`, 2},
	} {
		command := exec.CommandContext(t.Context(), binary, strings.Fields(test.args)...)
		command.Stdin = strings.NewReader("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}")
		output, err := command.CombinedOutput()
		if command.ProcessState.ExitCode() != test.status || !strings.HasPrefix(string(output), test.want) {
			t.Errorf("%q gave %v and %q, want status %d and %q", test.args, err, output, test.status, test.want)
		}
	}
}

func TestServesProtocol6(t *testing.T) {
	command := exec.CommandContext(t.Context(), binary)
	command.Env = append(os.Environ(), pluginCookie+"=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		"PLUGIN_UNIX_SOCKET_DIR="+t.TempDir())
	stdout, err := command.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = command.Wait() }) // The end of the test's context kills it.
	if handshake, err := bufio.NewReader(stdout).ReadString('\n'); !strings.HasPrefix(handshake, "1|6|") {
		t.Errorf("got the handshake %q, %v", handshake, err)
	}
}
