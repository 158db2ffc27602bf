# Packages in the shape that a provider registry expects. "make dist" runs this.
version: 2
project_name: terraform-provider-kubernetes
dist: dist

builds:
  - binary: "{{ .ProjectName }}_v{{ .Version }}"
    # Keep this list on one line: the Makefile replaces it when PLATFORMS is set.
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    tags: [kustomize_disable_go_plugin_support]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [zip]
    name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE]

checksum:
  name_template: "{{ .ProjectName }}_{{ .Version }}_SHA256SUMS"
  extra_files:
    - glob: terraform-registry-manifest.json
      name_template: "{{ .ProjectName }}_{{ .Version }}_manifest.json"

# The registries want a binary signature, without --armor. The Makefile skips this if no key is named.
signs:
  - artifacts: checksum
    args: [--batch, --local-user, "{{ .Env.GPG_FINGERPRINT }}", --output, "${signature}", --detach-sign, "${artifact}"]

# A snapshot needs neither a tag nor a remote.
snapshot:
  version_template: "{{ .Env.VERSION }}"
