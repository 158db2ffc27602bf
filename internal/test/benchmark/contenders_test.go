package benchmark

import (
	"fmt"

	"terraform-provider-kubernetes/internal/test/acceptance"
)

// A contender is one way to bring a workload into a cluster.
type contender struct {
	name string
	// title is what a table calls it.
	title string
	// provider and configuration are empty for kubectl itself.
	provider      providerRelease
	configuration string
	// diffFlags are added to kubectl diff.
	diffFlags []string
}

type providerRelease struct {
	name, source, version string
	// binary, if there is one, runs in place of the installed provider.
	binary *string
}

var (
	ours    = providerRelease{"kubernetes", acceptance.Source, ">= 0", providerBinary}
	earlier = providerRelease{"kubernetes", acceptance.Source, ">= 0", baselineBinary}
)

const (
	// installFile holds all objects of a workload as YAML.
	installFile = "install.yaml"
	// objectsFolder holds each object as a file of JSON.
	objectsFolder = "objects"
)

var (
	asBundle = contender{name: "bundle", title: "`kubernetes_bundle`", provider: ours, configuration: bundleOf("outline = true")}
	asText   = contender{
		name: "text", title: "`kubernetes_manifest`, text", provider: ours,
		configuration: forEach("kubernetes_manifest", "manifest = each.value"),
	}
	asLeanText = contender{
		name: "lean", title: "`kubernetes_manifest`, text, `object_fields = []`", provider: ours,
		configuration: forEach("kubernetes_manifest", "manifest = each.value\nobject_fields = []"),
	}
	asObjects = contender{
		name: "objects", title: "`kubernetes_manifest`, HCL objects", provider: ours,
		configuration: forEach("kubernetes_manifest", "manifest = jsondecode(each.value)"),
	}
	baseline       = contender{name: "baseline", provider: earlier, configuration: asText.configuration}
	baselineBundle = contender{name: "baseline-bundle", provider: earlier, configuration: bundleOf("")}

	hashicorp = contender{
		name: "hashicorp", title: "hashicorp/kubernetes", configuration: asObjects.configuration,
		provider: providerRelease{name: "kubernetes", source: "hashicorp/kubernetes", version: "3.1.0"},
	}
	kubectlManifest = contender{
		name: "kubectl_manifest", title: "`kubectl_manifest`",
		// This is where conda-forge's package puts it in a mirror.
		provider: providerRelease{name: "kubectl", source: "hashicorp/kubectl", version: "2.1.3"},
		// Like the others, it applies on the server and waits for nothing.
		configuration: forEach("kubectl_manifest", "yaml_body = each.value\nserver_side_apply = true\nwait_for_rollout = false"),
	}
	kubectl = contender{name: "kubectl", title: "kubectl"}
	// This one works on as many objects at a time as a bundle does.
	concurrentKubectl = contender{name: "kubectl-concurrent", title: "kubectl, `diff --concurrency=16`", diffFlags: []string{"--concurrency=16"}}
)

func (c contender) isKubectl() bool {
	return c.configuration == ""
}

func bundleOf(arguments string) string {
	return fmt.Sprintf(`
		resource "kubernetes_bundle" "all" {
		  name      = "all"
		  manifests = file(%q)
		  %s
		}`, installFile, arguments)
}

// forEach manages each file of objectsFolder, whose text is each.value in the arguments.
// A local value reads the files, since Terraform evaluates for_each anew for every instance.
func forEach(resource, arguments string) string {
	return fmt.Sprintf(`
		locals {
		  objects = { for name in fileset("%[1]s", "*") : name => file("%[1]s/${name}") }
		}
		resource %[2]q "object" {
		  for_each = local.objects
		  %[3]s
		}`, objectsFolder, resource, arguments)
}

func (p providerRelease) configuration(kubeconfig string) string {
	connection := fmt.Sprintf("config_path = %q", kubeconfig)
	if p == helmRelease.provider {
		connection = "kubernetes = { " + connection + " }"
	}
	return fmt.Sprintf(`
		terraform {
		  required_providers { %[1]s = { source = %[2]q, version = %[3]q } }
		}
		provider %[1]q { %[4]s }`, p.name, p.source, p.version, connection)
}
