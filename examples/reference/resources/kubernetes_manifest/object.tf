resource "kubernetes_manifest" "service" {
  manifest = {
    apiVersion = "v1"
    kind       = "Service"
    metadata   = { name = "api", namespace = "default" }
    spec       = { selector = { app = "api" }, ports = [{ port = 80 }] }
  }
}

output "cluster_ip" {
  value = kubernetes_manifest.service.object.spec.clusterIP
}
