data "kubernetes_resource" "settings" {
  api_version = "v1"
  kind        = "ConfigMap"

  metadata {
    name      = "settings"
    namespace = "default"
  }
}

output "region" {
  value = data.kubernetes_resource.settings.object.data.region
}
