# The resources for parts of objects, and the arguments that exclude what the rest of the estate sets.
variable "word" { type = string }
variable "number" { type = number }
variable "on" { type = bool }

locals {
  labels = { estate = "yes" }
  empty  = substr(var.word, 0, 0)
}

resource "kubernetes_labels" "it" {
  api_version   = "v1"
  kind          = "ConfigMap"
  field_manager = "labels"
  metadata { name = "patched" }
  labels = { word = var.word }
}

resource "kubernetes_config_map_v1_data" "it" {
  force = var.on
  metadata { name = "patched" }
  data = { word = var.word }
}

resource "kubernetes_secret_v1_data" "it" {
  metadata { name = "patched" }
  data = { word = var.word }
}

resource "kubernetes_annotations" "it" {
  api_version   = "batch/v1"
  kind          = "CronJob"
  field_manager = "annotations"
  metadata {
    name      = "patched"
    namespace = "default"
  }
  annotations          = { word = var.word }
  template_annotations = { number = var.number }
}

resource "kubernetes_env" "main" {
  api_version = "batch/v1"
  kind        = "CronJob"
  container   = "main"
  metadata { name = "patched" }
  env {
    name  = "WORD"
    value = var.word
  }
}

resource "kubernetes_env" "init" {
  api_version    = "batch/v1"
  kind           = "CronJob"
  init_container = "init"
  field_manager  = "init"
  metadata { name = "patched" }
  env {
    name = "NAME"
    value_from {
      secret_key_ref {
        name = "patched"
        key  = var.word
      }
    }
  }
}

resource "kubernetes_node_taint" "it" {
  force = true
  metadata { name = "patched" }
  taint {
    key    = "word"
    value  = var.word
    effect = "NoSchedule"
  }
  # The controller would add this one, since the node has no kubelet.
  taint {
    key    = "node.kubernetes.io/unreachable"
    value  = "true"
    effect = "NoSchedule"
  }
}

resource "kubernetes_default_service_account_v1" "it" {
  automount_service_account_token = false
  metadata {
    namespace = kubernetes_namespace_v1.own.id
    labels    = local.labels
  }
  image_pull_secret { name = var.word }
}

resource "kubernetes_namespace_v1" "own" {
  metadata { name = "own" }
}

resource "kubernetes_horizontal_pod_autoscaler" "it" {
  metadata {
    name   = "first"
    labels = local.labels
  }
  spec {
    max_replicas                      = var.number
    target_cpu_utilization_percentage = 10 * var.number
    scale_target_ref {
      api_version = "apps/v1"
      kind        = "Deployment"
      name        = var.word
    }
  }
}

resource "kubernetes_service_v1" "alias" {
  metadata {
    name   = "alias"
    labels = local.labels
  }
  spec {
    type                = "ExternalName"
    external_name       = "${var.word}.example.com"
    load_balancer_class = "example.com/unsent"
  }
}

resource "kubernetes_service_v1" "headless" {
  metadata {
    name   = "headless"
    labels = local.labels
  }
  spec {
    cluster_ip  = "None"
    cluster_ips = ["None"]
    port {
      port         = 80
      target_port  = local.empty
      app_protocol = local.empty
    }
  }
}

resource "kubernetes_cluster_role_v1" "paths" {
  metadata {
    name   = "paths"
    labels = local.labels
  }
  rule {
    non_resource_urls = ["/${var.word}"]
    verbs             = ["get"]
  }
}

resource "kubernetes_role_binding_v1" "people" {
  metadata {
    name   = "people"
    labels = local.labels
  }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = kubernetes_cluster_role_v1.paths.id
  }
  subject {
    kind = "Group"
    name = var.word
  }
}

resource "kubernetes_persistent_volume_claim_v1" "empty" {
  wait_until_bound = false
  metadata {
    name   = "empty"
    labels = local.labels
  }
  spec {
    access_modes       = ["ReadWriteOnce"]
    storage_class_name = local.empty
    resources { requests = { storage = "1Gi" } }
  }
}

resource "kubernetes_secret_v1" "write_only" {
  metadata {
    name   = "write-only"
    labels = local.labels
  }
  data_wo                 = { word = var.word }
  data_wo_revision        = 1
  binary_data_wo          = { bytes = base64encode(var.word) }
  binary_data_wo_revision = 1
}

resource "kubernetes_pod_v1" "linux" {
  metadata {
    name   = "linux"
    labels = local.labels
  }
  spec {
    automount_service_account_token = false
    os { name = "linux" }
    security_context { run_as_non_root = true }
    container {
      name  = "main"
      image = var.word
      security_context { read_only_root_filesystem = true }
    }
    volume {
      name = "scratch"
      empty_dir {}
    }
  }
}
