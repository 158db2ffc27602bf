data "kubernetes_resources" "shop" {
  api_version    = "v1"
  kind           = "ConfigMap"
  all_namespaces = true
  label_selector = "app=shop"
}

output "names" {
  value = data.kubernetes_resources.shop.objects[*].metadata.name
}
