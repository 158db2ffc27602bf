# A folder of YAML files, one object in each, applied as they are.
# For files that hold several objects, see the bundle example.

terraform {
  required_providers {
    kubernetes = { source = "terraform.local/manifest/kubernetes" }
  }
}

variable "namespace" {
  description = "An existing namespace for the objects."
  type        = string
  default     = "default"
}

locals {
  # Use file() where there is nothing to fill in.
  texts = {
    for name in fileset("${path.module}/manifests", "*.yaml") :
    name => templatefile("${path.module}/manifests/${name}", { namespace = var.namespace })
  }
}

resource "kubernetes_manifest" "file" {
  for_each = { for name, text in local.texts : name => text if yamldecode(text).kind != "Secret" }
  manifest = each.value
}

# Terraform prints whatever is not marked, a Secret's values too.
resource "kubernetes_manifest" "secret" {
  for_each = { for name, text in local.texts : name => text if yamldecode(text).kind == "Secret" }
  manifest = sensitive(each.value)
}
