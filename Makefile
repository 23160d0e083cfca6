# Needs only Go, make and git. `make help` lists the targets.

GO ?= go
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)

# The linter that `go install` left is used if it is of this version. Otherwise Go builds it.
LINT_VERSION := 2.15.0
INSTALLED_LINT = $(shell $(GO) env GOPATH)/bin/golangci-lint
GOLANGCI_LINT ?= $(if $(filter $(LINT_VERSION),$(shell "$(INSTALLED_LINT)" version --short 2>/dev/null)),"$(INSTALLED_LINT)",\
	$(GO) run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION))

# Without nodynamic, the HEIC decoder would make the desktop tool link against the C library.
# Every target compiles with the same flags, so that they share Go's build cache.
PURE_GO = CGO_ENABLED=0 GOFLAGS='$(GOFLAGS) -trimpath -tags=nodynamic'
BUILD = $(PURE_GO) $(GO) build -ldflags '-s -w -X main.version=$(VERSION)'
RUN = $(PURE_GO) $(GO) run

DATA ?= ../shared/data
FUZZTIME ?= 30s

.PHONY: build demo test lint fuzz accuracy bench guard ablations cross cross-desktop clean help

build: ## bin/seelatch and bin/seelatchd, for this machine
	$(BUILD) -o bin/ ./cmd/...

demo: build ## draw a scene, learn it, and switch a pretend pin; writes ./demo
	@$(RUN) ./tools/demo

test: ## all tests; they need no camera and no data
	$(PURE_GO) $(GO) test ./...

lint: ## golangci-lint and go vet, on tests too
	$(PURE_GO) $(GOLANGCI_LINT) run ./...
	$(PURE_GO) $(GO) vet ./...

fuzz: ## every fuzz test, for FUZZTIME each
	$(PURE_GO) GO=$(GO) sh tools/fuzz $(FUZZTIME)

MEASURE = $(if $(QUICK),--quick) $(if $(ONLY),--only "$(ONLY)") $(if $(PRESET),--preset $(PRESET)) $(if $(KEEP),--keep "$(KEEP)")

accuracy: build cross ## accuracy on the data sets in DATA, beside its targets; QUICK=1 and ONLY=text choose rows
	@$(RUN) ./tools/measure accuracy "$(DATA)" $(MEASURE)

bench: build cross ## speed and memory, likewise, beside a neural detector
	@$(RUN) ./tools/measure speed "$(DATA)" $(MEASURE)

guard: cross ## fail if a frame takes 5% more ARM instructions than it did
	@$(RUN) ./tools/measure guard

ablations: ## the paper's experiments on the data sets in DATA, beside its figures; ONLY=text chooses some
	@$(RUN) ./tools/ablations "$(DATA)" $(if $(ONLY),--only "$(ONLY)")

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
