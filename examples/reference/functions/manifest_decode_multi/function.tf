locals {
  objects = provider::kubernetes::manifest_decode_multi(<<-YAML
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: worker}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: worker}
  YAML
  )
}

resource "kubernetes_manifest" "worker" {
  for_each = { for object in local.objects : "${object.kind}/${object.metadata.name}" => object if object.kind != "Secret" }
  manifest = each.value
}

# Terraform prints whatever is not marked, a Secret's values too.
resource "kubernetes_manifest" "secret" {
  for_each = { for object in local.objects : object.metadata.name => object if object.kind == "Secret" }
  manifest = sensitive(each.value)
}
