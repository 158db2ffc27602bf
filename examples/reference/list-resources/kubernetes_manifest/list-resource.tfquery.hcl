# terraform query -generate-config-out=shop.tf
list "kubernetes_manifest" "shop" {
  provider = kubernetes

  config {
    api_version    = "v1"
    kind           = "ConfigMap"
    namespace      = "default"
    label_selector = "app=shop"
  }
}
