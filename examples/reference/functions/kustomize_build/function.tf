output "manifests" {
  value = provider::kubernetes::kustomize_build("${path.module}/overlays/production")
}
