# Vault's Kubernetes authentication, from nothing, in one apply. Set VAULT_ADDR
# and VAULT_TOKEN first. Afterwards this logs in:
#
#   vault write auth/kubernetes/login role=app jwt="$(kubectl create token app --audience=vault)"

terraform {
  required_providers {
    kubernetes = { source = "terraform.local/manifest/kubernetes" }
    vault      = { source = "hashicorp/vault" }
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

# Vault uses this account to ask the cluster whether a token is genuine.
resource "kubernetes_manifest" "reviewer" {
  manifest = {
    apiVersion = "v1"
    kind       = "ServiceAccount"
    metadata   = { name = "vault-reviewer", namespace = var.namespace }
  }
}

resource "kubernetes_manifest" "token" {
  manifest = {
    apiVersion = "v1"
    kind       = "Secret"
    type       = "kubernetes.io/service-account-token"
    metadata = {
      name        = "vault-reviewer-token"
      namespace   = var.namespace
      annotations = { "kubernetes.io/service-account.name" = kubernetes_manifest.reviewer.object.metadata.name }
    }
  }
}

resource "kubernetes_manifest" "may_review" {
  manifest = {
    apiVersion = "rbac.authorization.k8s.io/v1"
    kind       = "ClusterRoleBinding"
    metadata   = { name = "vault-reviewer-${var.namespace}" }
    roleRef    = { kind = "ClusterRole", name = "system:auth-delegator" }
    subjects   = [{ kind = "ServiceAccount", name = kubernetes_manifest.reviewer.object.metadata.name, namespace = var.namespace }]
  }
}

resource "vault_auth_backend" "kubernetes" {
  type = "kubernetes"
}

resource "vault_kubernetes_auth_backend_config" "cluster" {
  backend              = vault_auth_backend.kubernetes.path
  kubernetes_host      = var.host
  kubernetes_ca_cert   = base64decode(kubernetes_manifest.token.sensitive_object.data["ca.crt"])
  token_reviewer_jwt   = base64decode(kubernetes_manifest.token.sensitive_object.data.token)
  disable_local_ca_jwt = true
}

# The workload that may log in.
resource "kubernetes_manifest" "app" {
  manifest = {
    apiVersion = "v1"
    kind       = "ServiceAccount"
    metadata   = { name = "app", namespace = var.namespace }
  }
}

resource "vault_kubernetes_auth_backend_role" "app" {
  backend                          = vault_auth_backend.kubernetes.path
  role_name                        = "app"
  audience                         = "vault"
  bound_service_account_names      = [kubernetes_manifest.app.object.metadata.name]
  bound_service_account_namespaces = [var.namespace]
}
