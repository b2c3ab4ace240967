#!/bin/sh
# Checks all Go and JavaScript, with pinned tools that it keeps in .tools/.
set -eu
cd "$(dirname "$0")/.."

golangci_version=2.12.2
typescript_version=7.1.2
golangci=$PWD/.tools/golangci-lint-$golangci_version
typescript=$PWD/.tools/typescript-$typescript_version

if [ ! -x "$golangci/bin/golangci-lint" ]; then
	echo "Installing golangci-lint $golangci_version into .tools/"
	# A ready-made build takes seconds, and compiling takes minutes.
	if ! command -v micromamba >/dev/null ||
		! micromamba create -q -y -p "$golangci" -c conda-forge --no-deps "golangci-lint=$golangci_version"; then
		GOBIN=$golangci/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$golangci_version"
	fi
fi

if [ ! -x "$typescript/node_modules/.bin/tsc" ]; then
	if ! command -v npm >/dev/null; then
		echo "Checking the page scripts needs Node.js and npm. Install them and run this again." >&2
		exit 1
	fi
	echo "Installing TypeScript $typescript_version into .tools/"
	npm install --prefix "$typescript" --no-audit --no-fund --no-package-lock "typescript@$typescript_version"
fi

echo "golangci-lint run"
"$golangci/bin/golangci-lint" run
echo "go vet ./..."
go vet ./...
# The scripts of one project share a global scope, as they do in the browser.
for project in tsconfig.json scripts/tsconfig.*.json; do
	echo "tsc --checkJs -p $project"
	"$typescript/node_modules/.bin/tsc" --checkJs -p "$project"
done
