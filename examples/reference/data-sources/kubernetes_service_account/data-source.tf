data "kubernetes_service_account" "deployer" {
  metadata {
    name      = "deployer"
    namespace = "default"
  }
}

data "kubernetes_secret" "token" {
  metadata {
    name      = data.kubernetes_service_account.deployer.default_secret_name
    namespace = "default"
  }
}

output "token" {
  value     = data.kubernetes_secret.token.data.token
  sensitive = true
}
