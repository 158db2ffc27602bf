# A role, granted to a service account and a group.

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
    metadata   = { name = "auditor", namespace = var.namespace }
  }
}

resource "kubernetes_manifest" "role" {
  manifest = {
    apiVersion = "rbac.authorization.k8s.io/v1"
    kind       = "Role"
    metadata   = { name = "pod-reader", namespace = var.namespace }
    rules      = [{ apiGroups = [""], resources = ["pods", "pods/log"], verbs = ["get", "list"] }]
  }
}

# The server fills in each apiGroup. It refuses a change of roleRef, so the plan
# for one shows a replacement.
resource "kubernetes_manifest" "binding" {
  manifest = {
    apiVersion = "rbac.authorization.k8s.io/v1"
    kind       = "RoleBinding"
    metadata   = { name = "pod-readers", namespace = var.namespace }
    roleRef    = { kind = "Role", name = kubernetes_manifest.role.object.metadata.name }
    subjects = [
      { kind = "ServiceAccount", name = kubernetes_manifest.account.object.metadata.name, namespace = var.namespace },
      { kind = "Group", name = "support" },
    ]
  }
}
