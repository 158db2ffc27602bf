variable "api_key" {
  type      = string
  ephemeral = true
}

resource "kubernetes_manifest" "api_key" {
  manifest = {
    apiVersion = "v1"
    kind       = "Secret"
    metadata   = { name = "api-key" }
  }

  manifest_wo         = { stringData = { key = var.api_key } }
  manifest_wo_version = 1
}
