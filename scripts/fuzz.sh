#!/bin/sh
# Fuzzes each target for the time given, since go test takes only one at a time. It goes on after a failure.
cd "$(dirname "$0")/.." || exit
status=0
for found in $(grep -ro --include='*_test.go' '^func Fuzz[A-Za-z0-9_]*' . | sed 's/:func /:/' | sort); do
	echo "== $found"
	go test -vet=off "$(dirname "${found%:*}")" -run '^$' -fuzz "^${found#*:}\$" -fuzztime "$1" || status=1
done
exit $status
