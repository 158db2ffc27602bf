import {
  to = kubernetes_manifest.settings
  id = "apiVersion=v1,kind=ConfigMap,namespace=default,name=settings"
}

resource "kubernetes_manifest" "settings" {
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "settings", namespace = "default" }
    data       = { region = "north" }
  }
}
