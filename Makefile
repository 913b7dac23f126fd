# `make help` lists the targets. Each installs the pinned tools it needs under bin/.

SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help

FUZZTIME ?= 30s
# Without this tag, kustomize's library brings in Go's plugin loader, which doubles the CLI's size and slows its start.
BUILD_FLAGS = -tags kustomize_disable_go_plugin_support
# The libraries of Flux and Argo CD are in a module of their own, because they would raise the product's dependencies.
MODULES = . test/flux
UNIT_PACKAGES = $(shell go list ./... | grep -v /flink-guard/test/)
GENERATED_DIGEST = git ls-files -z --cached --others --exclude-standard | xargs -0 git hash-object --no-filters | cksum

.PHONY: help build install release test test-unit test-e2e test-flink test-operator test-release option-tables demo playground \
	bench fuzz generate check-generated lint vet control-plane

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

# The version is Go's VCS stamp, which GOFLAGS may have turned off.
build: ## Build bin/webhook and bin/flink-guard
	go build $(BUILD_FLAGS) -buildvcs=auto -o bin/ ./cmd/...

install: ## Install flink-guard into GOBIN
	go install $(BUILD_FLAGS) -buildvcs=auto ./cmd/flink-guard

release: ## Build the tag at HEAD into dist/ (REGISTRY=HOST/PATH also pushes the image and the chart)
	hack/release.sh

demo: bin/demo ## Watch the webhook at work on a real API server
	@bin/demo

playground: bin/demo ## Start a guarded API server and print its kubeconfig
	@bin/demo -playground

# Not `go run`, which would not pass on the signal that stops the servers.
bin/demo: control-plane
	@echo "Building (the first time takes a few minutes)..."
	@go build $(BUILD_FLAGS) -o bin/ ./hack/demo ./cmd/...

test: test-unit test-e2e ## Run the unit tests, then the end-to-end tests

test-unit: ## Run the unit tests with the race detector
	go test -race $(UNIT_PACKAGES)

# These tests run binaries and read the chart, which Go's test cache cannot see.
test-e2e: control-plane ## Run the end-to-end tests (FLINK_CRDS=DIR uses the operator's real CRDs)
	go test -count 1 -timeout 20m ./test/...
	go -C test/flux test -count 1 ./...

test-flink: ## Compare the model with Flink's own jars (needs Java and micromamba)
	go test -tags flink -timeout 40m ./test/flink/... ./test/preflight/...

test-operator: control-plane ## Let the real operator judge (needs Java, FLINK_OPERATOR_JAR and FLINK_CRDS; ARGS are passed on)
	go test -tags operator -count 1 -timeout 0 ./test/operator/... $(ARGS)

test-release: control-plane ## Release the last commit to a loopback registry and try it; upgrade from 0.2.0 (needs the Git history)
	go test -tags release -count 1 -timeout 0 ./test/install -run Release $(ARGS)

option-tables: ## Rebuild the option tables from Flink's jars (needs Java, micromamba and pip)
	go run ./hack/optiontables

bench: build control-plane ## Measure against OPA and conftest (ARGS are passed on)
	@hack/tools.sh opa >/dev/null
	@hack/tools.sh conftest >/dev/null
	go run ./hack/bench $(ARGS)

fuzz: ## Run every fuzz target for FUZZTIME each
	@go list -f '{{.Dir}}' ./... | while read -r dir; do \
		for target in $$(grep -hos '^func Fuzz[A-Za-z0-9_]*' "$$dir"/*_test.go | cut -c6-); do \
			echo "== $$target"; go test "$$dir" -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME); \
		done; \
	done

generate: ## Rewrite the generated files
	go generate ./...
	go run ./hack/chartschema
	{ echo '# Generated from charts/flink-guard by `make generate`. Do not edit.'; \
		"$$(hack/tools.sh helm)" template flink-guard charts/flink-guard --namespace flink-guard; } >deploy/flink-guard.yaml

check-generated: ## Fail if `make generate` changes anything
	@before=$$($(GENERATED_DIGEST)); $(MAKE) --no-print-directory generate; \
	if [[ $$before != $$($(GENERATED_DIGEST)) ]]; then \
		git status --short; echo "generated files were out of date: commit what make generate wrote"; exit 1; \
	fi

# A cache shared between checkouts would report another one's files.
lint: ## Run golangci-lint on all code, tests included
	lint=$$(hack/tools.sh golangci-lint); export GOLANGCI_LINT_CACHE="$(CURDIR)/bin/lint-cache"; \
	for module in $(MODULES); do (cd $$module && "$$lint" run); done

vet: ## Run go vet on all code, tests included
	for module in $(MODULES); do go -C $$module vet -tags flink,operator,emulators,release ./...; done

control-plane:
	@hack/tools.sh kube-apiserver >/dev/null
	@hack/tools.sh helm >/dev/null
