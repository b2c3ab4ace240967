#!/bin/sh
# Makes sure that there is a browser to drive, and installs Chromium if not.
set -eu

have() { command -v "$1" >/dev/null 2>&1; }

# The folder and its "current" file are those of internal/headless/folder.go.
shell_fetched() {
	case ${XDG_CACHE_HOME:-} in
	/*) cache=$XDG_CACHE_HOME ;;
	*) if [ "$(uname)" = Darwin ]; then cache=${HOME:-}/Library/Caches; else cache=${HOME:-}/.cache; fi ;;
	esac
	folder=$cache/approxima/browser
	[ -r "$folder/current" ] && read -r copy <"$folder/current" && [ -x "$folder/$copy/chrome-headless-shell" ]
}

browser_found() {
	for browser in chromium-headless-shell chrome-headless-shell headless-shell headless_shell \
		chromium chromium-browser google-chrome google-chrome-stable chrome \
		microsoft-edge microsoft-edge-stable \
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" \
		"/Applications/Chromium.app/Contents/MacOS/Chromium" \
		"/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge"; do
		if have "$browser"; then return 0; fi
	done
	return 1
}

give_up() {
	echo "$1 Install Chrome, Chromium or Edge, or set APPROXIMA_BROWSER to the path of one." >&2
	exit 1
}

as_root() {
	if [ "$(id -u)" = 0 ]; then
		"$@"
	elif have sudo; then
		echo "sudo $*"
		sudo "$@"
	else
		give_up "Installing needs root, and there is no sudo."
	fi
}

install_with_apt() {
	# One unreachable source fails the update, though the others may have the browser.
	as_root apt-get update -qq || true
	# The headless shell starts faster, but not every release has it.
	shell=
	if apt-cache show chromium-headless-shell >/dev/null 2>&1; then shell=chromium-headless-shell; fi
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq \
		chromium ${shell:+"$shell"} fonts-liberation fonts-noto-color-emoji
}

install_browser() {
	if have apt-get; then
		install_with_apt
	elif have dnf; then
		as_root dnf install -y chromium liberation-sans-fonts google-noto-emoji-color-fonts
	elif have pacman; then
		as_root pacman -S --needed --noconfirm chromium ttf-liberation noto-fonts-emoji
	elif have apk; then
		as_root apk add chromium font-liberation font-noto-emoji
	elif have zypper; then
		as_root zypper --non-interactive install chromium liberation-fonts noto-coloremoji-fonts
	elif have brew; then
		# Homebrew's Chromium is unsigned, so macOS refuses to start it.
		brew install --cask google-chrome
	else
		give_up "No package manager was found (apt-get, dnf, pacman, apk, zypper or brew)."
	fi
}

if [ -n "${APPROXIMA_BROWSER:-}" ]; then
	have "$APPROXIMA_BROWSER" || give_up "APPROXIMA_BROWSER is $APPROXIMA_BROWSER, which is not a program."
	exit 0
fi
if shell_fetched || browser_found; then exit 0; fi

echo "No Chrome, Chromium or Edge was found. Installing one with the system's package manager."
install_browser || give_up "The package manager could not install a browser."
browser_found || give_up "The package manager finished, but there is still no browser on PATH."
