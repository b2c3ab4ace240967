export CGO_ENABLED := 0

.PHONY: build demo test lint browser

build:
	go build -o approxima .

demo: browser build
	./approxima run --demo

test: browser
	go test ./...

lint:
	@sh scripts/lint.sh

browser:
	@sh scripts/ensure-browser.sh
