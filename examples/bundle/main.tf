# An install file as a project would publish it, as one resource.
# To upgrade it, apply with -var release=2.

terraform {
  required_providers {
    kubernetes = { source = "terraform.local/manifest/kubernetes" }
  }
}

variable "release" {
  description = "Which release of the install file to apply: 1 or 2."
  type        = number
  default     = 1
}

resource "kubernetes_bundle" "greeter" {
  name      = "greeter"
  namespace = "greeter"
  manifests = file("${path.module}/release-${var.release}.yaml")
}
