# A CustomResourceDefinition and objects of its kind, in one apply.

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

resource "kubernetes_manifest" "definition" {
  # Terraform handles a large schema much faster as text than as an object.
  manifest = file("${path.module}/backups.yaml")
}

resource "kubernetes_manifest" "backup" {
  for_each = { orders = "0 * * * *", invoices = "0 3 * * *" }

  manifest = {
    apiVersion = "example.com/v1"
    kind       = "Backup"
    metadata   = { name = each.key, namespace = var.namespace }
    spec       = { schedule = each.value }
  }

  depends_on = [kubernetes_manifest.definition]
}

output "copies_kept" {
  description = "A default from the definition, as the server filled it in."
  value       = kubernetes_manifest.backup["orders"].object.spec.keep
}
