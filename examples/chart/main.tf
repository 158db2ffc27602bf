# A Helm chart as one resource. To upgrade it, apply with -var release=2.

terraform {
  required_providers {
    kubernetes = { source = "terraform.local/manifest/kubernetes" }
  }
}

variable "namespace" {
  description = "An existing namespace for the release."
  type        = string
  default     = "default"
}

variable "release" {
  description = "The tag of the application's image."
  type        = string
  default     = "1"
}

resource "kubernetes_bundle" "guestbook" {
  name      = "guestbook"
  namespace = var.namespace
  chart {
    name   = "${path.module}/guestbook"
    values = { image = { tag = var.release } }
  }
}
