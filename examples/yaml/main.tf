# A folder of YAML files, one object in each, applied as they are.
# For files that hold several objects, see the bundle example.

terraform {
  required_providers {
    kubernetes = { source = "terraform.local/manifest/kubernetes" }
  }
}

provider "kubernetes" {
  # Plans then show each change once, and do not repeat it under "object".
  object_fields = []
}

variable "namespace" {
  description = "An existing namespace for the objects."
  type        = string
  default     = "default"
}

resource "kubernetes_manifest" "file" {
  for_each = fileset("${path.module}/manifests", "*.yaml")

  # Use file() where there is nothing to fill in.
  manifest = templatefile("${path.module}/manifests/${each.key}", { namespace = var.namespace })
}
