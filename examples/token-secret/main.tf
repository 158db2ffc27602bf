# A service account's long-lived token, made and read in one apply.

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

resource "kubernetes_manifest" "account" {
  manifest = {
    apiVersion = "v1"
    kind       = "ServiceAccount"
    metadata   = { name = "ci", namespace = var.namespace }
  }
}

# This returns once the cluster has filled the token in.
resource "kubernetes_manifest" "token" {
  manifest = {
    apiVersion = "v1"
    kind       = "Secret"
    type       = "kubernetes.io/service-account-token"
    metadata = {
      name        = "ci-token"
      namespace   = var.namespace
      annotations = { "kubernetes.io/service-account.name" = kubernetes_manifest.account.object.metadata.name }
    }
  }
}

output "token" {
  description = "A bearer token of the account."
  value       = base64decode(kubernetes_manifest.token.sensitive_object.data.token)
  sensitive   = true
}
