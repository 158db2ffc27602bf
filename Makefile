SHELL := bash
.DEFAULT_GOAL := help

VERSION  := 0.2.0
BINARY   := terraform-provider-kubernetes
SOURCE   := terraform.local/manifest/kubernetes
PLATFORM  = $(shell go env GOOS)_$(shell go env GOARCH)

# Go's plugin loader would keep the linker from dropping unused code, and the provider runs no kustomize plugin.
TAGS := kustomize_disable_go_plugin_support

PLUGIN_DIR ?= $(HOME)/.terraform.d/plugins
CLI        ?= terraform
COUNT      ?= 1
SCALE      ?= 1

empty  :=
space  := $(empty) $(empty)
comma  := ,
joined  = $(subst $(space),$1,$(strip $2))

# Unlike abspath, this takes a path with spaces as one.
absolute = $(if $(filter-out /%,$(firstword $1)),$(CURDIR)/)$1

# Pinned programs. A target .tools/PACKAGE@VERSION installs one from conda-forge,
# unless that version is on PATH. To use whatever is there, empty the variable,
# as in "make test TERRAFORM=".

pinned      = $(shell scripts/tool needed $1 $2 $3 && echo .tools/$1@$2)
search_path = $(subst @top@,$(CURDIR),$(call joined,:,$(patsubst %,@top@/%/$2,$1)))

TERRAFORM  := $(call pinned,terraform,1.15.5,terraform version)
TOFU       := $(call pinned,opentofu,1.11.5,tofu version)
CLUSTER    := $(call pinned,etcd,3.4.16,etcd --version) \
              $(call pinned,kubernetes-server,1.34.3,kube-apiserver --version) \
              $(call pinned,kubernetes-client,1.34.3,kubectl version --client)
VAULT      := $(call pinned,vault,1.21.4,vault version)
HELM       := $(call pinned,kubernetes-helm,4.2.0,helm version)
LINTER     := $(call pinned,golangci-lint,2.12.2,golangci-lint version)
GORELEASER := $(call pinned,goreleaser,2.11.2,goreleaser --version)
OLDEST     := .tools/terraform@1.5.7 .tools/kubernetes-server@1.29.4
PROVIDERS  := .tools/terraform-provider-kubernetes@3.1.0 .tools/terraform-provider-kubernetes@2.38.0 \
              .tools/terraform-provider-kubectl@2.1.3 .tools/terraform-provider-vault@5.9.0 \
              .tools/terraform-provider-helm@3.1.2
PLUGINDOCS := .tools/tfplugindocs@0.25.0

PINNED_PATH := $(call search_path,$(TERRAFORM) $(TOFU) $(CLUSTER) $(VAULT) $(HELM) $(LINTER) $(GORELEASER) $(PLUGINDOCS),bin)
export PATH := $(if $(PINNED_PATH),$(PINNED_PATH):)$(PATH)
export CHECKPOINT_DISABLE := 1

.tools/%:
	@scripts/tool install $(subst @, ,$*) "$(CURDIR)/$@"

# This one is built from source, and outside go.mod, which lists only what the provider and its tests import.
.tools/tfplugindocs@%:
	GOBIN="$(CURDIR)/$@/bin" go install github.com/hashicorp/terraform-plugin-docs/cmd/tfplugindocs@v$*

# With the same tags everywhere, the build, the tests and the linter compile each package once. The linter runs go vet.
GO_TEST := go test -tags $(TAGS) -vet=off

# The test packages that drive a CLI. They share one build of the provider. Two cores run two packages
# at once, and each runs several tests, which spend much of their time waiting.
ALL_SUITES   := acceptance faults histories docs migration
SUITE        ?= acceptance
ACCEPTANCE    = $(GO_TEST) $(addprefix ./internal/test/,$(SUITE)) -count=$(COUNT) \
                -parallel=$(if $(word 2,$(SUITE)),8,12) -timeout=60m -built="$(CURDIR)/bin/$(BINARY)"
UNIT_PACKAGES = $(filter-out $(addprefix %/internal/test/,$(ALL_SUITES)),$(shell go list ./...))

.PHONY: help build install mirror dist demo docs docs-check test test-all test-whole unit acceptance acceptance-all acceptance-oldest corpus charts readiness bench lint

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-18s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build the provider into bin/
	go build -tags $(TAGS) -ldflags '-s -w -X main.version=$(VERSION)' -o bin/$(BINARY) .

install: build ## Install it for Terraform and OpenTofu (PLUGIN_DIR=another mirror)
	@mkdir -p "$(PLUGIN_DIR)/$(SOURCE)/$(VERSION)/$(PLATFORM)"
	install bin/$(BINARY) "$(PLUGIN_DIR)/$(SOURCE)/$(VERSION)/$(PLATFORM)/$(BINARY)_v$(VERSION)"
	@printf '%s\n' '' 'Installed. Put this in your configuration:' '' \
	  'terraform {' \
	  '  required_providers {' \
	  '    kubernetes = {' \
	  '      source  = "$(SOURCE)"' \
	  '      version = "$(VERSION)"' \
	  '    }' \
	  '  }' \
	  '}'

mirror:
	@$(MAKE) --no-print-directory install PLUGIN_DIR=bin/mirror >/dev/null

# GoReleaser's folder and its list of targets take no template, so they are edited on the way in.
DIST ?= dist
dist: $(GORELEASER) ## Write a release to dist/ (GPG_FINGERPRINT=key to sign with, PLATFORMS="linux_amd64 ...")
	sed -e 's|^dist: .*|dist: $(DIST)|' -e '$(if $(PLATFORMS),s/targets: .*/targets: [$(call joined,$(comma),$(PLATFORMS))]/)' .goreleaser.yaml | \
	  VERSION=$(VERSION) goreleaser release --snapshot --clean --timeout=90m --config=- $(if $(GPG_FINGERPRINT),,--skip=sign)
	cp terraform-registry-manifest.json "$(DIST)/$(BINARY)_$(VERSION)_manifest.json"

.PHONY: dist-check
dist-check: SUITE := docs
dist-check: build $(GORELEASER) $(TERRAFORM) $(TOFU) $(CLUSTER) ## Sign a release with a throwaway key, and install it from a mirror (needs gpg)
	$(ACCEPTANCE) -run=TestRelease -release

demo: mirror $(TERRAFORM) $(CLUSTER) $(firstword $(PROVIDERS)) ## Watch it install and repair a bundle, upgrade a chart and migrate a module, on a throwaway cluster
	@go run ./internal/test/testcluster/cmd/withcluster scripts/demo examples bin/mirror $(firstword $(PROVIDERS))/plugins

docs: mirror $(TERRAFORM) $(PLUGINDOCS) ## Generate the manual's reference pages
	scripts/docs write $(SOURCE) bin/mirror

docs-check: mirror $(TERRAFORM) $(PLUGINDOCS) ## Fail if those pages are stale
	scripts/docs check $(SOURCE) bin/mirror

# The unit tests mostly wait for a cluster, so they run beside the others.
test: $(TERRAFORM) $(TOFU) $(CLUSTER) ## Run the unit tests and about a hundred stories
	@$(MAKE) --no-print-directory --jobs=2 unit acceptance RUN='TestStories|TestQuickList' FLAGS=-quick

test-all: UNIT_FLAGS := -race
test-all: SAMPLE := yes
test-all: SUITE := $(ALL_SUITES)
test-all: unit acceptance-all acceptance-oldest ## Run the unit tests with -race, all other tests, and a sample of test-whole

test-whole: ## Run every story on OpenTofu, with lost answers, and on the oldest versions
	@$(MAKE) --no-print-directory acceptance-all RUN='TestStories/tofu|TestLostAnswers'
	@$(MAKE) --no-print-directory acceptance-oldest

# More packages run at once than a small machine has cores, because several wait for a cluster.
unit: $(CLUSTER) ## Run all tests but those that drive a CLI
	$(GO_TEST) -p=4 $(UNIT_FLAGS) $(UNIT_PACKAGES)

acceptance: build $(TERRAFORM) $(TOFU) $(CLUSTER) ## Run tests that drive a CLI (RUN=TestStories/tofu/waits, SUITE=acceptance|faults|histories|docs|migration, COUNT=10, FLAGS=-v)
	$(ACCEPTANCE) -run='$(RUN)' $(FLAGS)

acceptance-all: build $(TERRAFORM) $(TOFU) $(CLUSTER) $(VAULT) $(HELM) $(PROVIDERS) ## The same, with the slow ones, and those that need Vault or other providers
	$(ACCEPTANCE) -run='$(RUN)' -slow $(if $(SAMPLE),-sample=TestLostAnswers$(comma)TestStories/tofu) -peers="$(call search_path,$(PROVIDERS),plugins)" $(FLAGS)

acceptance-oldest: SUITE := acceptance
acceptance-oldest: build $(CLUSTER) $(OLDEST) ## Run the stories on Terraform 1.5.7 and Kubernetes 1.29.4
	PATH="$(call search_path,$(OLDEST),bin):$$PATH" $(ACCEPTANCE) -run='$(or $(RUN),TestStories/terraform)' $(if $(SAMPLE),-sample=TestStories/terraform)

.PHONY: oracle
oracle: ## Hold migrate against hashicorp/kubernetes, for every typed resource and argument
	@$(MAKE) --no-print-directory acceptance-all SUITE=migration FLAGS=-oracle

corpus: build $(TERRAFORM) $(TOFU) $(CLUSTER) ## Install real bundles (CORPUS=folder; FORM=bundle|adopt|upgrade|text|objects|convert|import|query, BUNDLE=, CLI=)
	$(if $(CORPUS),,$(error Set CORPUS to a folder of bundles with a SOURCES.tsv))
	$(ACCEPTANCE) -v -run='TestCorpus/$(CLI)/($(FORM))/($(BUNDLE))' -corpus="$$(cd "$(CORPUS)" && pwd || echo "$(CORPUS)")"

charts: build $(TERRAFORM) $(TOFU) $(CLUSTER) $(HELM) ## Hold real charts against the helm program (CHARTS=folder; CHART="a|b", CLI=, FORM=template|chart|takeover)
	$(if $(CHARTS),,$(error Set CHARTS to a folder of chart archives with a SOURCES.tsv))
	$(ACCEPTANCE) -v -run='TestCharts/($(CHART))/$(CLI)/($(FORM))' -charts="$$(cd "$(CHARTS)" && pwd || echo "$(CHARTS)")"

readiness: ## Measure "ready = true" on real objects (SAMPLES=file)
	$(if $(SAMPLES),,$(error Set SAMPLES to a file of objects with their expected health))
	@test -f "$(SAMPLES)" || { echo "There is no file $(SAMPLES)." >&2; exit 1; }
	$(GO_TEST) ./internal/kube/wait -v -run=TestHealthSamples -samples="$(call absolute,$(SAMPLES))"

bench: CORPUS ?= $(wildcard ../shared/corpus)
bench: CHARTS ?= $(wildcard ../shared/charts)
bench: build $(TERRAFORM) $(CLUSTER) $(HELM) $(PROVIDERS) ## Measure it beside its peers (WORKLOAD="apps ...", CONTENDER=, SCALE=0.1, ROUNDS=1, BASELINE=binary, PAGE=file, PROFILE=folder, CORPUS=, CHARTS=)
	go test ./internal/test/benchmark -v -count=1 -timeout=60m -run=TestBenchmark \
	  -workloads="$(WORKLOAD)" -contenders="$(CONTENDER)" -scale=$(SCALE) $(if $(ROUNDS),-rounds=$(ROUNDS)) \
	  -provider="$(CURDIR)/bin/$(BINARY)" -baseline="$(call absolute,$(BASELINE))" -page="$(call absolute,$(PAGE))" \
	  -corpus="$(call absolute,$(CORPUS))" -charts="$(call absolute,$(CHARTS))" \
	  -profile="$(call absolute,$(PROFILE))" -peers="$(call search_path,$(PROVIDERS),plugins)"

# The linter's cache is keyed by content but holds paths. Shared with another checkout,
# it would report that one's files, and miss their nolint comments once they are gone.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache
lint: $(LINTER) $(TERRAFORM) ## Check the code, its imports and the examples' format
	golangci-lint run --build-tags $(TAGS)
	terraform fmt -check -diff -recursive examples
