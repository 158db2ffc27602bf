# A Deployment whose size is left to an autoscaler.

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

resource "kubernetes_manifest" "deployment" {
  # It starts with two replicas. What the autoscaler makes of that is no drift.
  computed_fields = ["spec.replicas"]

  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "api", namespace = var.namespace }
    spec = {
      replicas = 2
      selector = { matchLabels = { app = "api" } }
      template = {
        metadata = { labels = { app = "api" } }
        spec = {
          containers = [{ name = "api", image = "nginx:1.29", resources = { requests = { cpu = 0.25 } } }]
        }
      }
    }
  }
}

resource "kubernetes_manifest" "autoscaler" {
  manifest = {
    apiVersion = "autoscaling/v2"
    kind       = "HorizontalPodAutoscaler"
    metadata   = { name = "api", namespace = var.namespace }
    spec = {
      scaleTargetRef = { apiVersion = "apps/v1", kind = "Deployment", name = kubernetes_manifest.deployment.object.metadata.name }
      minReplicas    = 2
      maxReplicas    = 10
      metrics = [{
        type     = "Resource"
        resource = { name = "cpu", target = { type = "Utilization", averageUtilization = 70 } }
      }]
    }
  }
}
