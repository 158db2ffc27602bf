locals {
  limits = provider::kubernetes::manifest_decode(<<-YAML
    apiVersion: v1
    kind: ConfigMap
    data:
      connections: "100"
  YAML
  )
}

resource "kubernetes_manifest" "limits" {
  for_each = toset(["blue", "green"])
  manifest = merge(local.limits, { metadata = { name = "limits-${each.key}" } })
}
