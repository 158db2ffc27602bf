# A small application, written as HCL objects with the field names of its YAML.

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

variable "replicas" {
  description = "How many pods to run."
  type        = number
  default     = 2
}

locals {
  labels = { app = "web" }
}

resource "kubernetes_manifest" "settings" {
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "web", namespace = var.namespace }
    data       = { GREETING = "hello" }
  }
}

resource "kubernetes_manifest" "deployment" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "web", namespace = var.namespace }
    spec = {
      replicas = var.replicas
      selector = { matchLabels = local.labels }
      template = {
        metadata = { labels = local.labels }
        spec = {
          containers = [{
            name    = "web"
            image   = "nginx:1.29"
            envFrom = [{ configMapRef = { name = kubernetes_manifest.settings.object.metadata.name } }]
          }]
        }
      }
    }
  }
}

resource "kubernetes_manifest" "service" {
  manifest = {
    apiVersion = "v1"
    kind       = "Service"
    metadata   = { name = "web", namespace = var.namespace }
    spec       = { selector = local.labels, ports = [{ port = 80 }] }
  }
}

output "cluster_ip" {
  description = "The address that the cluster chose for the Service."
  value       = kubernetes_manifest.service.object.spec.clusterIP
}
