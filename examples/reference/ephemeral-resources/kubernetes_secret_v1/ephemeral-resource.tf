ephemeral "kubernetes_secret_v1" "database" {
  metadata {
    name      = "database"
    namespace = "default"
  }
}

# A copy whose data is in neither plan nor state.
resource "kubernetes_manifest" "copy" {
  manifest = {
    apiVersion = "v1"
    kind       = "Secret"
    metadata   = { name = "database-copy", namespace = "default" }
  }

  manifest_wo         = { data = ephemeral.kubernetes_secret_v1.database.binary_data }
  manifest_wo_version = 1
}
