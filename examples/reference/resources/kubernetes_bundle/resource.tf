resource "kubernetes_bundle" "shop" {
  name      = "shop"
  namespace = "default"

  # Usually this is file("install.yaml"). Texts and HCL objects can be mixed.
  manifests = [
    <<-YAML
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: storefront}
      spec:
        replicas: 2
        selector: {matchLabels: {app: storefront}}
        template:
          metadata: {labels: {app: storefront}}
          spec: {containers: [{name: web, image: "nginx:1.29"}]}
    YAML
    ,
    { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "storefront" }, data = { currency = "EUR" } },
  ]

  # An autoscaler may change the number of replicas.
  override {
    kind            = "Deployment"
    computed_fields = ["spec.replicas"]
  }
}
