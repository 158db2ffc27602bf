package acceptance

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
)

const providersFile = `terraform {
  required_providers {
    kubernetes = { source = %q, version = %q }
  }
}

variable "ns" { type = string }
`

// blankModules holds an empty module for each CLI that it has initialised.
var blankModules = map[CLI]func() (string, error){
	Terraform: sync.OnceValues(func() (string, error) { return newBlankModule(Terraform) }),
	Tofu:      sync.OnceValues(func() (string, error) { return newBlankModule(Tofu) }),
}

// initialise makes dir a root module that uses the provider. Copying is cheaper
// than init, and does not read the files in dir, which may be wrong on purpose.
func initialise(cli CLI, dir string) error {
	blank, err := blankModules[cli]()
	if err != nil {
		return err
	}
	return os.CopyFS(dir, os.DirFS(blank))
}

func newBlankModule(cli CLI) (string, error) {
	env, err := cliEnvironment()
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(suiteDir, "module-")
	if err != nil {
		return "", err
	}
	if err := writeProviders(dir, Source, ""); err != nil {
		return "", err
	}
	cmd := exec.Command(string(cli), "init")
	cmd.Dir, cmd.Env = dir, env
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%s init: %w\n%s", cli, err, out)
	}
	return dir, nil
}

func writeProviders(dir, source, version string) error {
	content := fmt.Appendf(nil, providersFile, source, cmp.Or(version, ">= 0"))
	return os.WriteFile(filepath.Join(dir, "providers.tf"), content, 0o600)
}

// cliEnvironment takes only PATH from the caller, so no test can reach their cluster.
func cliEnvironment() ([]string, error) {
	config, err := cliConfig()
	env := []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + suiteDir,
		// Plugins put their sockets here, and a socket's path must be short.
		"TMPDIR=" + suiteDir,
		"CHECKPOINT_DISABLE=1",
		"TF_CLI_CONFIG_FILE=" + config,
		"TF_CLI_ARGS=-no-color",
		"TF_IN_AUTOMATION=1",
		"TF_INPUT=0",
	}
	if frugal {
		// A short command spends most of its time on certificates, garbage collection and idle threads.
		env = append(env, "TF_DISABLE_PLUGIN_TLS=1", "GOGC=400", "GOMAXPROCS=1")
	}
	return env, err
}
