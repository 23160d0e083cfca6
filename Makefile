# Needs only Go, make and git. `make help` lists the targets.

GO ?= go
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT ?= $(GO) run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

# Without nodynamic, the HEIC decoder would make the desktop tool link against the C library.
BUILD = CGO_ENABLED=0 $(GO) build -trimpath -tags nodynamic -ldflags '-s -w -X main.version=$(VERSION)'
RUN = CGO_ENABLED=0 $(GO) run -trimpath -tags nodynamic

DATA ?= ../shared/data
FUZZTIME ?= 30s

.PHONY: build demo test lint fuzz accuracy cross cross-desktop clean help

build: ## bin/seelatch and bin/seelatchd, for this machine
	$(BUILD) -o bin/ ./cmd/...

demo: build ## draw a scene, learn it, and switch a pretend pin; writes ./demo
	@$(RUN) ./tools/demo

test: ## all tests; they need no camera and no data
	$(GO) test -tags nodynamic ./...

lint: ## golangci-lint and go vet, on tests too
	$(GOLANGCI_LINT) run --build-tags nodynamic ./...
	$(GO) vet -tags nodynamic ./...

fuzz: ## every fuzz test, for FUZZTIME each
	GO=$(GO) sh tools/fuzz $(FUZZTIME)

accuracy: build cross ## figures on the data sets in DATA, beside their targets; QUICK=1 and ONLY=text choose rows
	@$(RUN) ./tools/accuracy "$(DATA)" $(if $(QUICK),--quick) $(if $(ONLY),--only "$(ONLY)")

cross: ## static daemons for every Raspberry Pi, in bin/linux-*/
	GOOS=linux GOARCH=arm64 $(BUILD) -o bin/linux-arm64/ ./cmd/seelatchd
	GOOS=linux GOARCH=arm GOARM=7 $(BUILD) -o bin/linux-armv7/ ./cmd/seelatchd
	GOOS=linux GOARCH=arm GOARM=6 $(BUILD) -o bin/linux-armv6/ ./cmd/seelatchd

cross-desktop: ## the desktop tool for Linux, macOS and Windows, in bin/*-*/
	GOOS=linux GOARCH=amd64 $(BUILD) -o bin/linux-amd64/ ./cmd/seelatch
	GOOS=darwin GOARCH=arm64 $(BUILD) -o bin/darwin-arm64/ ./cmd/seelatch
	GOOS=windows GOARCH=amd64 $(BUILD) -o bin/windows-amd64/ ./cmd/seelatch

clean: ## remove what the other targets made
	rm -rf bin dist demo

help: ## this list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-14s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

-include tools/packaging/daemon.mk
