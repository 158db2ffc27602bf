# Code for hashicorp/kubernetes. "terraform-provider-kubernetes migrate ." rewrites it for this provider.
terraform {
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes" }
  }
}

variable "env" {
  type    = map(string)
  default = { MODE = "slow" }
}

resource "kubernetes_service_account_v1" "web" {
  metadata {
    name = "web"
  }
}

resource "kubernetes_deployment_v1" "web" {
  wait_for_rollout = false

  metadata {
    name = "web"
  }
  spec {
    selector {
      match_labels = { app = "web" }
    }
    template {
      metadata {
        labels = { app = "web" }
      }
      spec {
        service_account_name = kubernetes_service_account_v1.web.metadata[0].name
        container {
          name  = "web"
          image = "example.com/web:1"
          # One variable for each setting.
          dynamic "env" {
            for_each = var.env
            content {
              name  = env.key
              value = env.value
            }
          }
        }
      }
    }
  }
}
