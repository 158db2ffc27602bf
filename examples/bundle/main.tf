# An install bundle as a project would publish it, in one block.

terraform {
  required_providers {
    kubernetes = { source = "terraform.local/manifest/kubernetes" }
  }
}

module "greeter" {
  source    = "../modules/bundle"
  text      = file("${path.module}/install.yaml")
  namespace = "greeter"
}
