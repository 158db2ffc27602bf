package benchmark

import (
	"fmt"

	"terraform-provider-kubernetes/internal/test/acceptance"
)

// A contender is one way to give Terraform a workload.
type contender struct {
	name string
	// The floor has no provider.
	provider providerRelease
	resource string
	// arguments are the resource's. In them, each.value is an object's JSON text.
	arguments string
}

type providerRelease struct{ name, source, version string }

var (
	ours      = providerRelease{"kubernetes", acceptance.Source, ">= 0"}
	hashicorp = providerRelease{"kubernetes", "hashicorp/kubernetes", "3.1.0"}
	// This is where conda-forge's package puts it in a mirror.
	kubectl = providerRelease{"kubectl", "hashicorp/kubectl", "2.1.3"}
)

var asText = contender{"text", ours, "kubernetes_manifest", "manifest = each.value"}

// The floors come first, since there is nothing to clean up after them.
var contenders = []contender{
	{"floor-objects", providerRelease{}, "terraform_data", "triggers_replace = jsondecode(each.value)"},
	{"floor-text", providerRelease{}, "terraform_data", "triggers_replace = each.value"},
	{"objects", ours, "kubernetes_manifest", "manifest = jsondecode(each.value)"},
	asText,
	{"hashicorp", hashicorp, "kubernetes_manifest", "manifest = jsondecode(each.value)"},
	// Like the others, it applies on the server and waits for nothing.
	{"kubectl", kubectl, "kubectl_manifest", "yaml_body = each.value\nserver_side_apply = true\nwait_for_rollout = false"},
}

func (c contender) isFloor() bool {
	return c.provider == providerRelease{}
}

// configuration manages each file of the folder "objects". A local value reads
// them, since Terraform evaluates for_each anew for every instance.
func (c contender) configuration() string {
	return fmt.Sprintf(`
		locals {
		  objects = { for name in fileset("objects", "*") : name => file("objects/${name}") }
		}
		resource %q "object" {
		  for_each = local.objects
		  %s
		}`, c.resource, c.arguments)
}

func (p providerRelease) configuration(kubeconfig string) string {
	return fmt.Sprintf(`
		terraform {
		  required_providers { %[1]s = { source = %[2]q, version = %[3]q } }
		}
		provider %[1]q { config_path = %[4]q }`, p.name, p.source, p.version, kubeconfig)
}
