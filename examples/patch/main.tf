# One field of an object that belongs to someone else: here, the account that
# Kubernetes makes in every namespace. Destroy removes the field and leaves the account.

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

resource "kubernetes_manifest" "no_token_by_default" {
  ownership = "patch"

  manifest = {
    apiVersion                   = "v1"
    kind                         = "ServiceAccount"
    metadata                     = { name = "default", namespace = var.namespace }
    automountServiceAccountToken = false
  }

  # The server records who owns the field under this name. Give each patch its own.
  field_manager {
    name = "hardening"
  }
}
