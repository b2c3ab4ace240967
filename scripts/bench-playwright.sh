#!/bin/sh
# Races the built program against Playwright, which it keeps in .tools/. Takes the rounds and a pattern for the parts.
set -eu
cd "$(dirname "$0")/.."

playwright_version=1.66.1
playwright=$PWD/.tools/playwright-$playwright_version

if [ ! -d "$playwright/node_modules/playwright-core" ]; then
	if ! command -v npm >/dev/null; then
		echo "Running Playwright needs Node.js and npm. Install them and run this again." >&2
		exit 1
	fi
	echo "Installing playwright-core $playwright_version into .tools/"
	npm install --prefix "$playwright" --no-audit --no-fund --no-package-lock "playwright-core@$playwright_version"
fi

NODE_PATH=$playwright/node_modules go test ./bench -v -run '^$' -bench "Playwright/$2" -benchtime 1x -timeout 0 -rounds "$1"
