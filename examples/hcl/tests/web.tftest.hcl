# "terraform test" applies the example to the cluster, checks it, and destroys it.

run "create" {
  assert {
    condition     = kubernetes_manifest.service.object.spec.ports[0].protocol == "TCP"
    error_message = "The object should hold the server's defaults."
  }
}

run "scale" {
  variables {
    replicas = 3
  }

  assert {
    condition     = kubernetes_manifest.deployment.object.spec.replicas == 3
    error_message = "The Deployment should have been scaled."
  }
}
