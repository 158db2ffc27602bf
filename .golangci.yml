version: "2"

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [terraform-provider-kubernetes]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - dupl
    - durationcheck
    - errorlint
    - forcetypeassert
    - funlen
    - gocognit
    - gocritic
    - godox
    - intrange
    - modernize
    - nilerr
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  exclusions:
    presets: [std-error-handling]
    rules:
      # A table of cases is long, and a failed assertion on a type fails the test anyway.
      - path: _test\.go
        linters: [dupl, forcetypeassert, funlen]

  settings:
    funlen:
      lines: 60
      statements: 40
    gocognit:
      min-complexity: 20
    modernize:
      disable: [stringsbuilder]
    nolintlint:
      require-explanation: true
      require-specific: true
    thelper:
      test: {begin: false}

    # The layers. Tests may cross them to set a scene.
    depguard:
      rules:
        no-terraform:
          files:
            - "!$test"
            - "**/openapi/*.go"
            - "**/internal/{bundle,cluster,convert,drift,kinds,lazy,lifecycle,lookup,ownership,report,suggest,token,tree,wait}/*.go"
          deny:
            - pkg: github.com/hashicorp/terraform-
              desc: Terraform's types stay in provider, payload and morph
            - pkg: terraform-provider-kubernetes/provider
              desc: only main serves the provider
        no-client-go:
          files:
            - "!$test"
            - "**/{morph,payload}/*.go"
            - "**/internal/{drift,kinds,lazy,ownership,report,suggest,tree}/*.go"
          deny:
            - pkg: k8s.io/client-go
              desc: this package decides, and never talks to a cluster
            - pkg: terraform-provider-kubernetes/internal/cluster
              desc: this package decides, and never talks to a cluster
        no-protocol:
          files:
            - "!$test"
            - "**/morph/*.go"
          deny:
            - pkg: github.com/hashicorp/terraform-plugin-go/tfprotov6
              desc: the protocol stays in provider
        no-test-code:
          files:
            - "!$test"
            - "!**/internal/test/**"
          deny:
            - pkg: terraform-provider-kubernetes/internal/test
              desc: it is for tests
