# A CRD's life from v1alpha1 to v1. Apply it with -var release=1, then 2, then 3.

terraform {
  required_providers {
    kubernetes = { source = "terraform.local/manifest/kubernetes" }
  }
}

variable "namespace" {
  description = "An existing namespace for the object."
  type        = string
  default     = "default"
}

variable "release" {
  description = "1 has v1alpha1. 2 adds v1 and stores objects in it. 3 drops v1alpha1 and the field compression."
  type        = number
  default     = 1
}

locals {
  fields = { schedule = { type = "string" }, compression = { type = "string" } }

  releases = {
    1 = { stored = "v1alpha1", served = ["v1alpha1"], fields = ["schedule", "compression"] }
    2 = { stored = "v1", served = ["v1alpha1", "v1"], fields = ["schedule", "compression"] }
    3 = { stored = "v1", served = ["v1"], fields = ["schedule"] }
  }
  release = local.releases[var.release]
}

resource "kubernetes_manifest" "definition" {
  manifest = {
    apiVersion = "apiextensions.k8s.io/v1"
    kind       = "CustomResourceDefinition"
    metadata   = { name = "snapshots.example.com" }
    spec = {
      group = "example.com"
      scope = "Namespaced"
      names = { kind = "Snapshot", plural = "snapshots" }
      versions = [for version in local.release.served : {
        name    = version
        served  = true
        storage = version == local.release.stored
        schema = { openAPIV3Schema = {
          type = "object"
          properties = {
            spec = { type = "object", properties = { for name in local.release.fields : name => local.fields[name] } }
          }
        } }
      }]
    }
  }
}

resource "kubernetes_manifest" "nightly" {
  manifest = {
    apiVersion = "example.com/${local.release.stored}"
    kind       = "Snapshot"
    metadata   = { name = "nightly", namespace = var.namespace }
    spec       = { schedule = "0 3 * * *" }
  }

  depends_on = [kubernetes_manifest.definition]
}
