#!/usr/bin/env bash
# Runs the tests that need real servers and interpreters. It installs what is missing, starts each
# server on a free loopback port in a temporary folder, and stops them all when it ends.
#
# To add a service, name it in services, and write need_NAME and start_NAME. The second
# exports the address that the tests read. Arguments are passed on to go test.
# Tests start nats-server, weed (an S3 server) and chromedriver themselves, from the PATH.
# Those of remote browsers need Linux, and the right to make a mount namespace.
#
# To run only some tests, with no database and no interpreter:
#   SERVICES= PACKAGES=./internal/fleet scripts/test-services.sh -run TestServiceName
set -euo pipefail
cd "$(dirname "$0")/.."

read -ra services <<<"${SERVICES-interpreters postgres mariadb grid}"
# Every package that has a file with the build tag.
read -ra packages <<<"${PACKAGES:-$(grep -rl --include='*_test.go' --exclude-dir='.?*' '^//go:build services' . | xargs -n1 dirname | sort -u | xargs)}"

selenium=4.35.0
# The version of compose.yaml. Its flags change between releases.
seaweedfs=4.18
seaweed=$PWD/.tools/seaweedfs-$seaweedfs
PATH=$PATH:/usr/sbin:$seaweed/bin
missing=()
started=()
password="pw-$RANDOM-$RANDOM"

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

# need PROGRAM PACKAGE
need() { command -v "$1" >/dev/null || missing+=("$2"); }

install_missing() {
	[ ${#missing[@]} -gt 0 ] || return 0
	if ! command -v apt-get >/dev/null; then
		echo "Install these first, or their like: ${missing[*]}" >&2
		exit 1
	fi
	# One unreachable source fails the update, though the others may have the packages.
	as_root apt-get update -qq || true
	# With RUNLEVEL=1 the packages do not start their own servers.
	as_root env DEBIAN_FRONTEND=noninteractive RUNLEVEL=1 apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Debian has no SeaweedFS.
install_weed() {
	! command -v weed >/dev/null || return 0
	if ! command -v micromamba >/dev/null; then
		echo "The S3 tests need SeaweedFS. Put its weed program on the PATH, or install micromamba, with which this script gets it from conda-forge." >&2
		exit 1
	fi
	micromamba create -y -q -p "$seaweed" -c conda-forge "seaweedfs=$seaweedfs"
}

free_port() { python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'; }

# launch NAME SIGNAL COMMAND... starts a server that the signal stops.
launch() {
	(cd "$folder" && exec "${unprivileged[@]}" "${@:3}") >>"$folder/$1.log" 2>&1 &
	started+=("$2:$!")
}

# prepare NAME COMMAND... runs a command as the servers' user.
prepare() { (cd "$folder" && "${unprivileged[@]}" "${@:2}") >>"$folder/$1.log" 2>&1 || give_up "$1"; }

# await NAME COMMAND... returns once the command succeeds.
await() {
	local deadline=$((SECONDS + 90))
	until "${@:2}" >>"$folder/$1.log" 2>&1; do
		[ $SECONDS -lt $deadline ] || give_up "$1"
		sleep 0.2
	done
}

give_up() {
	echo "$1 did not start:" >&2
	tail -n 30 "$folder/$1.log" >&2
	exit 1
}

stop_all() {
	for server in "${started[@]}"; do kill -s "${server%:*}" "${server#*:}" 2>/dev/null || true; done
	wait
	rm -rf "$folder"
}

# Debian keeps the server's programs off the PATH.
find_postgres() { for bin in /usr/lib/postgresql/*/bin; do PATH=$bin:$PATH; done; }

need_postgres() {
	find_postgres
	need initdb postgresql
}

start_postgres() {
	local port
	port=$(free_port)
	find_postgres
	echo "$password" >"$folder/password"
	chmod a+r "$folder/password"
	prepare postgres initdb -D postgres -U tester --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync
	launch postgres INT postgres -D postgres -h 127.0.0.1 -p "$port" -k "" -F
	await postgres pg_isready -h 127.0.0.1 -p "$port"
	export TEST_POSTGRES="postgres://tester:$password@127.0.0.1:$port/postgres"
}

need_mariadb() { need mariadbd mariadb-server; }

start_mariadb() {
	local port
	port=$(free_port)
	printf '%s\n' "CREATE DATABASE shop CHARACTER SET utf8mb4;" "GRANT ALL ON shop.* TO tester@'127.0.0.1' IDENTIFIED BY '$password';" >"$folder/users.sql"
	chmod a+r "$folder/users.sql"
	prepare mariadb mariadb-install-db --no-defaults --datadir="$folder/mariadb" --skip-test-db --innodb-log-file-size=8M
	launch mariadb TERM mariadbd --no-defaults --datadir="$folder/mariadb" --socket="$folder/mariadb.sock" --bind-address=127.0.0.1 --port="$port" \
		--skip-name-resolve --innodb-log-file-size=8M --init-file="$folder/users.sql"
	await mariadb mariadb --no-defaults -h 127.0.0.1 -P "$port" -u tester -p"$password" -e "SELECT 1" shop
	export TEST_MARIADB="mysql://tester:$password@127.0.0.1:$port/shop"
}

need_grid() {
	need mvn maven
	need chromium chromium
}

# The driver is named, so Selenium Manager, which would fetch one, never runs.
start_grid() {
	local port jars=$PWD/.tools/selenium-grid-$selenium
	port=$(free_port)
	if [ ! -d "$jars" ]; then
		echo "<project><modelVersion>4.0.0</modelVersion><groupId>test</groupId><artifactId>grid</artifactId><version>1</version><dependencies><dependency>
			<groupId>org.seleniumhq.selenium</groupId><artifactId>selenium-grid</artifactId><version>$selenium</version></dependency></dependencies></project>" >"$folder/pom.xml"
		mvn -q -B -f "$folder/pom.xml" dependency:copy-dependencies -DoutputDirectory="$jars.part"
		mv "$jars.part" "$jars"
	fi
	cp -r "$jars" "$folder/grid"
	launch grid TERM env HOME="$folder" SE_OFFLINE=true SE_AVOID_STATS=true java -XX:TieredStopAtLevel=1 -cp 'grid/*' org.openqa.selenium.grid.Bootstrap standalone \
		--host 127.0.0.1 --port "$port" --username tester --password "$password" --tracing false --session-request-timeout 60 --selenium-manager false --detect-drivers false \
		--driver-configuration display-name=Chromium max-sessions=1 webdriver-executable="$(command -v chromedriver)" stereotype='{"browserName":"chrome"}'
	await grid grep -q "Started Selenium Standalone" "$folder/grid.log"
	export TEST_GRID="http://tester:$password@127.0.0.1:$port"
}

need_interpreters() {
	need node nodejs
	need javac default-jdk-headless
	need groovy groovy
}

start_interpreters() {
	# Debian's groovy finds no Java but the default one by itself.
	JAVA_HOME=${JAVA_HOME:-$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")}
	export JAVA_HOME
}

need python3 python3
need nats-server nats-server
need chromedriver chromium-driver
# For the manual's examples.
for program in curl git jq nginx openssl; do need $program $program; done
for service in "${services[@]}"; do "need_$service"; done
install_missing
install_weed

folder=$(mktemp -d)
trap stop_all EXIT
trap 'exit 130' INT TERM
# The servers refuse to run as root.
unprivileged=(env)
if [ "$(id -u)" = 0 ]; then
	chown nobody "$folder"
	unprivileged=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
fi
for service in "${services[@]}"; do "start_$service"; done

go test -vet=off -count=1 -tags services -run '^TestService' "${packages[@]}" "$@"
