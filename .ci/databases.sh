# shellcheck shell=bash
# PostgreSQL and MariaDB for the slow tests, on loopback and in a temporary folder. Source this file, then:
#
#   trap stop_databases EXIT
#   start_databases       # exports SQLC_GO_TEST_POSTGRES and SQLC_GO_TEST_MARIADB

database_pids=()
database_folder=

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

postgres_programs() { printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1; }

install_databases() {
	local missing=()
	[ -x "$(postgres_programs)/initdb" ] || missing+=(postgresql)
	[ -x /usr/sbin/mariadbd ] || missing+=(mariadb-server-core)
	command -v mariadb >/dev/null || missing+=(mariadb-client-core)
	[ ${#missing[@]} = 0 ] && return
	as_root apt-get update -qq &&
		as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# as_server replaces the shell, so that the process id of a job is the server's. Neither server will run as root.
as_server() {
	cd "$database_folder" || exit
	if [ "$(id -u)" = 0 ]; then
		exec setpriv --reuid=nobody --regid=nogroup --clear-groups "$@"
	fi
	exec "$@"
}

# free_port prints a port, from the one given, that no socket of this machine has.
free_port() {
	local port=$1
	while grep -qs ":$(printf %04X "$port") " /proc/net/tcp /proc/net/tcp6; do port=$((port + 1)); done
	echo "$port"
}

# await_database LOG COMMAND... repeats the command until it succeeds, or shows the server's log.
await_database() {
	local log=$1
	shift
	for _ in $(seq 300); do
		"$@" >/dev/null 2>&1 && return
		sleep 0.2
	done
	cat "$log" >&2
	return 1
}

start_postgres() {
	local password=$1 data=$database_folder/postgres log=$database_folder/postgres.log programs port
	programs=$(postgres_programs) port=$(free_port 25432)
	echo "$password" >"$database_folder/password"
	chmod a+r "$database_folder/password"
	(as_server "$programs/initdb" --pgdata="$data" --username=tester --pwfile=password --auth=scram-sha-256 \
		--encoding=UTF8 --locale=C --no-sync) >"$log" 2>&1 || { cat "$log" >&2; return 1; }
	as_server "$programs/postgres" -D "$data" -h 127.0.0.1 -p "$port" -k '' -c fsync=off -c timezone=Asia/Tokyo >"$log" 2>&1 &
	database_pids+=($!)
	await_database "$log" "$programs/pg_isready" -h 127.0.0.1 -p "$port" || return
	export SQLC_GO_TEST_POSTGRES="postgresql://tester:$password@127.0.0.1:$port/postgres"
}

start_mariadb() {
	local password=$1 data=$database_folder/mariadb log=$database_folder/mariadb.log socket=$database_folder/mariadb.sock port
	local settings=(--no-defaults --datadir="$data" --innodb-log-file-size=16M --innodb-flush-log-at-trx-commit=0)
	port=$(free_port 23306)
	(as_server mariadb-install-db "${settings[@]}" --auth-root-authentication-method=normal --skip-test-db) >"$log" 2>&1 ||
		{ cat "$log" >&2; return 1; }
	# With no name lookups, root has only the socket. The zone and the lax mode are there to catch code that relies on defaults.
	as_server /usr/sbin/mariadbd "${settings[@]}" --bind-address=127.0.0.1 --port="$port" --socket="$socket" \
		--skip-name-resolve --default-time-zone=+09:00 --sql-mode= >"$log" 2>&1 &
	database_pids+=($!)
	await_database "$log" mariadb --no-defaults --socket="$socket" --user=root --execute="
		DROP USER IF EXISTS root@'127.0.0.1', root@'::1';
		CREATE DATABASE tests;
		GRANT ALL ON tests.* TO tester@'127.0.0.1' IDENTIFIED BY '$password' WITH GRANT OPTION;
		CREATE DATABASE apart;
		GRANT ALL ON apart.* TO tester@'127.0.0.1' WITH GRANT OPTION;
		GRANT CREATE USER ON *.* TO tester@'127.0.0.1'" || return
	export SQLC_GO_TEST_MARIADB="mariadb://tester:$password@127.0.0.1:$port/tests"
}

start_databases() {
	local password
	password=$(od -An -N12 -tx1 /dev/urandom | tr -d ' \n')
	install_databases || return
	database_folder=$(mktemp -d /tmp/sqlc-go-databases.XXXXXX) || return
	if [ "$(id -u)" = 0 ]; then chown nobody "$database_folder"; fi
	start_postgres "$password" && start_mariadb "$password"
}

stop_databases() {
	if [ ${#database_pids[@]} -gt 0 ]; then
		kill -QUIT "${database_pids[@]}" 2>/dev/null || true
		wait "${database_pids[@]}" 2>/dev/null || true
	fi
	if [ -n "$database_folder" ]; then rm -rf "$database_folder"; fi
	database_pids=() database_folder=
}
