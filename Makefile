export CGO_ENABLED := 0
# Only a debugger needs this information, and a first build is quicker without it.
export GOFLAGS := $(GOFLAGS) -gcflags=all=-dwarf=false -ldflags=-w

.PHONY: build demo test test-services fuzz bench bench-mutation bench-playwright bench-scale soak lint generate browser

build:
	go build -o approxima .

# To choose: make release TARGETS='linux/amd64 windows/arm64' VERSION=v1.2.0
.PHONY: release
release:
	go run ./scripts/release -targets '$(TARGETS)' -version '$(VERSION)'

demo: browser build
	./approxima serve --demo

# Browser tests often wait, so three packages, with three tests each, share the cores. lint runs vet.
test: browser
	go test -vet=off -p 3 -parallel 3 ./...

# The tests that need real database servers and interpreters, which it installs and starts.
test-services: browser
	@bash scripts/test-services.sh

# Runs each fuzz target in turn, for a minute or as told: make fuzz FUZZTIME=10s
FUZZTIME ?= 1m
fuzz:
	@sh scripts/fuzz.sh $(FUZZTIME)

bench: browser
	go test ./bench -run '^$$' -bench . -skip 'Soak|Playwright' -benchtime 100x

# PART is light, heavy, memory or growth; left out, all four run. ROUNDS replaces the usual rounds of each.
ROUNDS ?= 0
bench-playwright: browser
	@sh scripts/bench-playwright.sh '$(ROUNDS)' '$(PART)'

# Needs nats-server. To change the load: make bench-scale SCALE='-workers 50 -slots 2 -rate 20 -run-time 2s -window 10s'
bench-scale:
	go test ./bench -tags services -run '^$$' -bench Scale -benchtime 1x -timeout 30m $(SCALE)

# With another seed, and under CPU load: make bench-mutation MUTATION='-seed 2 -load 4 -timeout 6s'
bench-mutation: browser build
	go run ./bench/mutation $(MUTATION)

soak: browser
	go test ./bench -run '^$$' -bench Soak -benchtime 1x -timeout 1h

lint:
	@sh scripts/lint.sh

# The generated files are committed, so that a build needs only Go.
generate:
	go run github.com/a-h/templ/cmd/templ@$$(go list -m -f '{{.Version}}' github.com/a-h/templ) generate -path ui

browser:
	@sh scripts/ensure-browser.sh
