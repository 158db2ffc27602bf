variable "host" { type = string }
variable "ca_certificate" { type = string }

ephemeral "kubernetes_token_request_v1" "deployer" {
  metadata {
    name      = "deployer"
    namespace = "default"
  }

  spec {
    expiration_seconds = 900
  }
}

# What uses this provider has the account's rights, and no more.
provider "kubernetes" {
  alias                  = "deployer"
  host                   = var.host
  cluster_ca_certificate = var.ca_certificate
  token                  = ephemeral.kubernetes_token_request_v1.deployer.token
}

data "kubernetes_server_version" "current" {
  provider = kubernetes.deployer
}
