# A provider whose credentials are made by the apply that uses them. The outputs
# of a resource that creates a whole cluster work the same way.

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

variable "host" {
  description = "The URL of the Kubernetes API server."
  type        = string
}

resource "kubernetes_manifest" "account" {
  manifest = {
    apiVersion = "v1"
    kind       = "ServiceAccount"
    metadata   = { name = "deployer", namespace = var.namespace }
  }
}

resource "kubernetes_manifest" "token" {
  manifest = {
    apiVersion = "v1"
    kind       = "Secret"
    type       = "kubernetes.io/service-account-token"
    metadata = {
      name        = "deployer-token"
      namespace   = var.namespace
      annotations = { "kubernetes.io/service-account.name" = kubernetes_manifest.account.object.metadata.name }
    }
  }
}

resource "kubernetes_manifest" "rights" {
  manifest = {
    apiVersion = "rbac.authorization.k8s.io/v1"
    kind       = "RoleBinding"
    metadata   = { name = "deployer", namespace = var.namespace }
    roleRef    = { kind = "ClusterRole", name = "edit" }
    subjects   = [{ kind = "ServiceAccount", name = kubernetes_manifest.account.object.metadata.name, namespace = var.namespace }]
  }
}

# These credentials are unknown when the first plan is made.
provider "kubernetes" {
  alias                  = "deployer"
  host                   = var.host
  token                  = base64decode(kubernetes_manifest.token.sensitive_object.data.token)
  cluster_ca_certificate = base64decode(kubernetes_manifest.token.sensitive_object.data["ca.crt"])
}

resource "kubernetes_manifest" "release" {
  provider = kubernetes.deployer

  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "release", namespace = var.namespace }
    data       = { version = "1.0.0" }
  }

  depends_on = [kubernetes_manifest.rights]
}
