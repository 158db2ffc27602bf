data "kubernetes_secret" "database" {
  metadata {
    name      = "database"
    namespace = "default"
  }
}

output "password" {
  value     = data.kubernetes_secret.database.data.password
  sensitive = true
}
