data "kubernetes_service_account_v1" "deployer" {
  metadata {
    name      = "deployer"
    namespace = "default"
  }
}

data "kubernetes_secret_v1" "token" {
  metadata {
    name      = data.kubernetes_service_account_v1.deployer.default_secret_name
    namespace = "default"
  }
}

output "token" {
  value     = data.kubernetes_secret_v1.token.data.token
  sensitive = true
}
