# shellcheck shell=sh
# What the scripts share.

jdk_bin=${JAVA_HOME:+$JAVA_HOME/bin/}

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

java_version() {
  "${jdk_bin}javac" -version 2>&1 | sed -n 's/^javac \([0-9]*\).*/\1/p'
}

require_build_tools() {
  version=$(java_version)
  [ "${version:-0}" -ge 17 ] || fail "This needs a JDK, version 17 or later. Install one or set JAVA_HOME."
  command -v mvn >/dev/null || fail "This needs Maven 3.8 or later, and mvn was not found."
}
