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
            - "!**/internal/test/**"
            - "**/{openapi,internal}/**"
            - "**/payload/{stream,yamledit}/*.go"
          deny:
            - pkg: github.com/hashicorp/terraform-
              desc: Terraform's types stay in provider and payload
        only-main-serves:
          files:
            - "!$test"
            - "!**/internal/test/**"
            - "**/{openapi,morph,payload,internal}/**"
          deny:
            - pkg: terraform-provider-kubernetes/provider
              desc: only main uses the provider
        pure:
          list-mode: lax
          allow: [k8s.io/client-go/kubernetes/scheme] # It only lists types.
          files:
            - "!$test"
            - "**/{morph,payload}/**"
            - "**/internal/{fields,lazy,report,tree}/**"
            - "**/internal/*/{forecast,hook,kinds,lint,operation,outline,overlay,policy,review,stages,view}/*.go"
          deny:
            - pkg: k8s.io/client-go
              desc: this package decides, and never talks to a cluster
            - pkg: terraform-provider-kubernetes/internal/kube/cluster
              desc: this package decides, and never talks to a cluster
            - pkg: terraform-provider-kubernetes/internal/kube/target
              desc: this package decides, and never talks to a cluster
            - pkg: terraform-provider-kubernetes/internal/engine/apply
              desc: this package decides, and never talks to a cluster
            - pkg: terraform-provider-kubernetes/internal/kube/wait
              desc: this package decides, and never talks to a cluster
        below-the-resources:
          files:
            - "!$test"
            - "**/internal/*/{apply,cluster,crd,intent,note,preview,removal,run,step,target,wait}/*.go"
          deny:
            - pkg: terraform-provider-kubernetes/internal/manifest/lifecycle
              desc: this package serves both resources, and knows neither their state nor object
            - pkg: terraform-provider-kubernetes/internal/bundle
              desc: this package serves both resources, and knows neither their state nor object
            - pkg: terraform-provider-kubernetes/internal/manifest/forecast
              desc: this package serves both resources, and knows neither their state nor object
        below-the-step:
          files:
            - "!$test"
            - "**/internal/*/{policy,apply,cluster,crd,intent,note,preview,removal,run,target,wait}/*.go"
          deny:
            - pkg: terraform-provider-kubernetes/internal/engine/step
              desc: a step calls these packages, and never the other way round
        helm-stays-in-chart:
          files:
            - "!$test"
            - "!**/internal/render/chart/**"
          deny:
            - pkg: helm.sh/helm
              desc: only chart knows Helm
        below-the-gate:
          files:
            - "!$test"
            - "**/internal/*/{apply,cluster,crd,forecast,intent,run,target,wait}/*.go"
          deny:
            - pkg: terraform-provider-kubernetes/internal/engine/preview
              desc: a write neither plans nor deletes
            - pkg: terraform-provider-kubernetes/internal/engine/removal
              desc: a write neither plans nor deletes
        side-by-side:
          files:
            - "**/internal/bundle/**"
          deny:
            - pkg: terraform-provider-kubernetes/internal/manifest/lifecycle
              desc: a bundle takes the engine's steps, and holds no single manifests
        only-executes:
          files:
            - "**/internal/bundle/{change,execute,operation,state}/*.go"
          deny:
            - pkg: terraform-provider-kubernetes/internal/bundle/plan
              desc: the executor may refuse an operation, and never chooses one
            - pkg: terraform-provider-kubernetes/internal/bundle/lineage
              desc: the executor may refuse an operation, and never chooses one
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
