locals {
  upstream = <<-YAML
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings
    data:
      mode: slow
  YAML
}

output "manifests" {
  value = provider::kubernetes::manifest_kustomize(local.upstream, {
    namespace = "shop"
    patches = [{
      target = { kind = "ConfigMap", name = "settings" }
      patch  = yamlencode([{ op = "replace", path = "/data/mode", value = "fast" }])
    }]
  })
}
