package acceptance

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Source is the address of the provider under test.
const Source = "terraform.local/manifest/kubernetes"

// BuildTags builds the provider as the Makefile does.
const BuildTags = "-tags=kustomize_disable_go_plugin_support"

const (
	providerName    = "terraform-provider-kubernetes"
	providerVersion = "0.2.0"
	platform        = runtime.GOOS + "_" + runtime.GOARCH
)

// otherBuild is a variable that makes the launcher start another binary of the provider.
const otherBuild = "ACCEPTANCE_PROVIDER"

// registries are the hosts that Terraform and OpenTofu assume in a short source address.
var registries = []string{"registry.terraform.io", "registry.opentofu.org"}

// installProviders fills a filesystem mirror and returns a CLI configuration
// that knows no other source, so init never dials out. Development overrides
// would be no faster, and add a warning to every output.
func installProviders() (string, error) {
	if err := obtainProvider(); err != nil {
		return "", err
	}
	if err := offerProvider(); err != nil {
		return "", err
	}
	for _, peers := range filepath.SplitList(*peerMirrors) {
		if err := linkPeers(peers); err != nil {
			return "", err
		}
	}
	path := filepath.Join(suiteDir, "cli.tfrc")
	config := fmt.Appendf(nil, "provider_installation {\n  filesystem_mirror { path = %q }\n}\n", mirror())
	return path, os.WriteFile(path, config, 0o600)
}

func mirror() string {
	return filepath.Join(suiteDir, "mirror")
}

func obtainProvider() error {
	if *built != "" {
		return link(*built, ProviderBinary())
	}
	return buildProvider(ProviderBinary(), BuildTags)
}

// ProviderBinary returns the path of the provider under test. It exists once a workspace does.
func ProviderBinary() string {
	return filepath.Join(suiteDir, providerName)
}

func buildProvider(path string, flags ...string) error {
	// It is stripped as a release is, which also makes it quicker to link.
	flags = append(flags, "-ldflags=-s -w -X main.version="+providerVersion, "-o", path, providerName)
	build := exec.Command("go", append([]string{"build"}, flags...)...)
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building the provider: %w\n%s", err, out)
	}
	return nil
}

// offerProvider puts the provider into the mirror. Every command of a CLI
// checksums what it finds there, so a frugal run offers a script that starts it.
func offerProvider() error {
	entry := filepath.Join(mirror(), Source, providerVersion, platform, providerName)
	if !frugal {
		return link(ProviderBinary(), entry)
	}
	return writeLauncher(entry, "")
}

// writeLauncher writes a script that runs some shell commands and then becomes the provider.
func writeLauncher(path, commands string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if *slow {
		// With all cores, the provider's goroutines meet as they do for users.
		commands = "unset GOMAXPROCS\n" + commands
	}
	script := fmt.Appendf(nil, "#!/bin/sh\n%s\nexec \"${%s:-%s}\" \"$@\"\n", commands, otherBuild, ProviderBinary())
	return os.WriteFile(path, script, 0o700)
}

// linkPeers offers the providers of another mirror to both CLIs.
func linkPeers(peers string) error {
	root := filepath.Join(peers, registries[0])
	binaries, err := filepath.Glob(filepath.Join(root, "*", "*", "*", platform, "terraform-provider-*"))
	if err != nil {
		return err
	}
	if len(binaries) == 0 {
		return fmt.Errorf("no provider for %s in %s", platform, peers)
	}
	for _, binary := range binaries {
		for _, registry := range registries {
			if err := link(binary, filepath.Join(mirror(), registry, binary[len(root):])); err != nil {
				return err
			}
		}
	}
	return nil
}

func link(target, path string) error {
	target, err := filepath.Abs(target)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.Symlink(target, path)
}
