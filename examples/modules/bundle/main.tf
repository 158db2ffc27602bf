# Installs a stream of YAML documents in one apply, and prints none of its Secrets.
# An object that leaves the text is destroyed.

terraform {
  required_providers {
    kubernetes = { source = "terraform.local/manifest/kubernetes" }
  }
}

variable "text" {
  description = "The bundle. Its objects are keys of for_each, so it must be known at plan and not marked sensitive."
  type        = string
}

variable "namespace" {
  description = "The namespace of objects that name none."
  type        = string
  default     = "default"
}

locals {
  bundle = provider::kubernetes::manifest_bundle(var.text, var.namespace)
}

resource "kubernetes_manifest" "definitions" {
  for_each = local.bundle.definitions
  manifest = each.value
}

resource "kubernetes_manifest" "objects" {
  for_each   = local.bundle.objects
  manifest   = each.value
  depends_on = [kubernetes_manifest.definitions]
}

resource "kubernetes_manifest" "secrets" {
  for_each   = local.bundle.secrets
  manifest   = sensitive(each.value)
  depends_on = [kubernetes_manifest.definitions]
}

# Webhooks come last and go first: one whose server is not running refuses other writes.
resource "kubernetes_manifest" "hooks" {
  for_each   = local.bundle.hooks
  manifest   = each.value
  depends_on = [kubernetes_manifest.definitions, kubernetes_manifest.objects, kubernetes_manifest.secrets]
}
