// Command terraform-provider-kubernetes is a Terraform and OpenTofu provider for
// Kubernetes. Started by one of them, it serves the plugin protocol; run by
// hand, it migrates code for other providers, converts manifests into
// configuration, and reviews plans.
package main

import (
	"fmt"
	"os"

	"terraform-provider-kubernetes/internal/command/convert"
	"terraform-provider-kubernetes/internal/command/migrate"
	"terraform-provider-kubernetes/internal/command/review"
	_ "terraform-provider-kubernetes/internal/gcpace" // It sets the pace before the libraries initialise.
	"terraform-provider-kubernetes/provider"
)

// version is set by the linker in a release.
var version = "dev"

// pluginCookie is the variable that Terraform and OpenTofu set for their plugins.
const pluginCookie = "TF_PLUGIN_MAGIC_COOKIE"

const usage = `This is a Terraform and OpenTofu provider for Kubernetes. They start it
themselves once a configuration names it:

  terraform {
    required_providers {
      kubernetes = { source = "terraform.local/manifest/kubernetes" }
    }
  }

By hand:

  terraform-provider-kubernetes migrate FOLDER...     rewrite code for other providers for this one
  terraform-provider-kubernetes migrate --help        list the options of migrate
  terraform-provider-kubernetes convert PATH...       turn YAML or JSON manifests into HCL
  terraform-provider-kubernetes convert --help        list the options of convert
  terraform-provider-kubernetes review [FILE]         say what a saved plan does to each object
  terraform-provider-kubernetes review --help         list the options of review
  terraform-provider-kubernetes --version             print the version
  terraform-provider-kubernetes -debug                serve the plugin for a debugger
`

func main() {
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	if len(args) == 0 {
		if os.Getenv(pluginCookie) != "" {
			return serve(provider.Options{Version: version})
		}
		fmt.Fprint(os.Stderr, usage)
		return convert.ExitUsage
	}
	switch args[0] {
	case "migrate":
		return migrate.Run(args[1:], os.Stdout, os.Stderr)
	case "convert":
		return convert.Run(args[1:], convert.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr})
	case "review":
		return review.Run(args[1:], os.Stdin, os.Stdout, os.Stderr)
	case "-debug", "--debug":
		return serve(provider.Options{Version: version, Debug: true})
	case "-version", "--version", "version":
		fmt.Println("terraform-provider-kubernetes", version)
	case "-h", "-help", "--help", "help":
		fmt.Print(usage)
	default:
		fmt.Fprintf(os.Stderr, "Error: unknown command %q\n\n%s", args[0], usage)
		return convert.ExitUsage
	}
	return convert.ExitOK
}

func serve(options provider.Options) int {
	if err := provider.Serve(options); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		return convert.ExitFailure
	}
	return convert.ExitOK
}
