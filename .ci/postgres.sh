# A throwaway PostgreSQL with pgvector from conda-forge, on loopback, run by an unprivileged user.
# Source this file, then call install_postgres and start_postgres. QUOTH_TEST_POSTGRES then names the server.

PG_PREFIX=${PG_PREFIX:-/tmp/quoth-postgres}

install_postgres() {
  if [ ! -x "$PG_PREFIX/bin/pg_ctl" ]; then
    command -v micromamba >/dev/null || { echo "micromamba is needed to install PostgreSQL" >&2; return 1; }
    micromamba create --quiet --yes --prefix "$PG_PREFIX" --channel conda-forge postgresql pgvector
  fi
}

as_postgres() {
  if [ "$(id -u)" = 0 ]; then (cd / && runuser -u nobody -- "$@"); else "$@"; fi
}

start_postgres() {
  PG_HOME=$(mktemp -d /tmp/quoth-pgdata.XXXXXX)
  [ "$(id -u)" != 0 ] || chown nobody "$PG_HOME"
  local port
  port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
  as_postgres "$PG_PREFIX/bin/initdb" --pgdata "$PG_HOME/data" --username quoth --auth trust --encoding UTF8 >/dev/null
  printf "port=%s\nlisten_addresses='127.0.0.1'\nunix_socket_directories=''\nmax_connections=300\n" "$port" \
    >>"$PG_HOME/data/postgresql.conf"
  as_postgres "$PG_PREFIX/bin/pg_ctl" --pgdata "$PG_HOME/data" --log "$PG_HOME/log" --wait start >/dev/null
  mkdir "$PG_HOME/bin"
  ln -s "$PG_PREFIX/bin/pg_dump" "$PG_HOME/bin/"
  export PATH="$PG_HOME/bin:$PATH" QUOTH_TEST_POSTGRES="postgresql://quoth@127.0.0.1:$port/postgres"
}

restart_postgres() {
  as_postgres "$PG_PREFIX/bin/pg_ctl" --pgdata "$PG_HOME/data" --log "$PG_HOME/log" --mode immediate --wait restart >/dev/null
}

stop_postgres() {
  [ -n "${PG_HOME:-}" ] || return 0
  as_postgres "$PG_PREFIX/bin/pg_ctl" --pgdata "$PG_HOME/data" --mode immediate stop >/dev/null || true
  rm -rf "$PG_HOME"
}
