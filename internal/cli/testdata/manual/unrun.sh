# What stands in for the programs of an example that cannot be run. Any other program is not found.
real_approxima=$(command -v approxima)
real_make=$(command -v make)
real_grep=$(command -v grep)
PATH=/nonexistent

# Flags are parsed before help is shown, and an unknown command has no usage of its own.
approxima() {
	case $("$real_approxima" "$@" --help) in
	*"approxima $1 "*) ;;
	*) return 1 ;;
	esac
}

make() { "$real_make" -n -C "$REPOSITORY" GOFLAGS= "$@" >/dev/null; }

go() {
	case $1 in
	install) "$real_grep" -q '^package main' "$REPOSITORY/$2"/*.go ;;
	test) "$real_grep" -q "^func $4" "$REPOSITORY/$2"/*_test.go ;;
	*) return 1 ;;
	esac
}

openssl() { echo 0; }

# What follows the image's name is Approxima's own command.
docker() {
	[ "$1" = run ] || return 0
	while [ "$1" != approxima ]; do shift; done
	"$@"
}
