data "kubernetes_server_version" "current" {}

output "version" {
  value = data.kubernetes_server_version.current.version
}
