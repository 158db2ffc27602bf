resource "kubernetes_manifest" "quota" {
  manifest = <<-YAML
    apiVersion: v1
    kind: ResourceQuota
    metadata:
      name: pods
    spec:
      hard:
        pods: 50
  YAML

  # The quota is enforced once its controller has counted.
  wait {
    fields = { "status.used.pods" = "*" }
  }
}
