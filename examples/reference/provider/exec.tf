variable "cluster" {
  type = object({ name = string, endpoint = string, ca_certificate = string })
}

provider "kubernetes" {
  host                   = var.cluster.endpoint
  cluster_ca_certificate = var.cluster.ca_certificate

  exec {
    api_version = "client.authentication.k8s.io/v1beta1"
    command     = "aws"
    args        = ["eks", "get-token", "--cluster-name", var.cluster.name]
  }
}
