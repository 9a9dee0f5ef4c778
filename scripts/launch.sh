# shellcheck shell=sh disable=SC2154
# Starts the accio command, for a checkout and for the archive alike. Whoever includes this sets
# $libraries, the folder of the jars; $cache, a folder for class data; and $demo, the demo's folder.

java=${JAVA_HOME:+$JAVA_HOME/bin/}java

refuse() {
  printf '%s\n' "$1" >&2
  exit 1
}

command -v "$java" >/dev/null ||
  refuse "Accio needs Java 17 or later, and $java was not found. Install it or set JAVA_HOME."

case $libraries in
  *:*) refuse "Java cannot load from $libraries, as the path has a colon. Move Accio elsewhere." ;;
esac

# In an ASCII locale Java garbles arguments and file names that are not ASCII.
case $(locale charmap 2>/dev/null) in
  ANSI_X3.4-1968 | US-ASCII) export LC_ALL=C.UTF-8 ;;
esac

# Later JDKs warn about native code and Unsafe without the two long options; 17 lacks the second.
options="-XX:+IgnoreUnrecognizedVMOptions -XX:+DisplayVMOutputToStderr -Xlog:disable
  --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow
  --add-opens=java.base/java.nio=ALL-UNNAMED"

# Left alone, Java fills gigabytes with the garbage of reading. This caps only the size that it
# chooses itself, so an -Xmx wins wherever it is given, even in JAVA_TOOL_OPTIONS.
options="$options -XX:ErgoHeapSizeLimit=512m"

# Class data is good for one order of the jars, which Java's own * does not promise.
class_path=
for jar in "$libraries"/*.jar; do
  class_path=${class_path:+$class_path:}$jar
done

fingerprint() {
  cksum | tr ' ' -
}

require_java_17() {
  version=$("$java" -version 2>&1 | sed -n 's/.* version "\([0-9]*\).*/\1/p')
  [ "${version:-17}" -ge 17 ] ||
    refuse "Accio needs Java 17 or later, and $java is older. Install it or set JAVA_HOME."
}

# Java runs what is in the archive, so no one else may be able to write there.
# shellcheck disable=SC3067
has_private_cache() {
  [ -n "$cache" ] && (umask 077 && mkdir -p "$cache") 2>/dev/null && [ -O "$cache" ] &&
    [ -z "$(find -H "$cache" -prune \( -perm -020 -o -perm -002 \))" ]
}

# A failure leaves an empty archive, which Java passes over, so that it is not tried at every start.
make_class_data() (
  work=$(mktemp -d "$cache/work.XXXXXX" 2>/dev/null) || exit 0
  trap 'rm -rf "$work"' EXIT
  trap 'exit 130' HUP INT TERM
  if [ -t 2 ]; then echo "Preparing quicker starts, which is done once." >&2; fi
  # shellcheck disable=SC2086
  "$java" $options -XX:TieredStopAtLevel=1 -XX:ArchiveClassesAtExit="$work/classes.jsa" \
    -cp "$class_path" io.accio.cli.ClassDataWarmup "$work" </dev/null >"$cache/warmup.log" 2>&1 || true
  touch "$work/classes.jsa"
  rm -f "$cache/$installation".*.jsa
  mv "$work/classes.jsa" "$class_data"
)

# An archive of loaded classes shortens every start. It fits only the Java and the jars that made it.
class_data=
if has_private_cache; then
  program=$(command -v "$java")
  installation=$(printf '%s\n' "$program" "$libraries" | fingerprint)
  contents=$(LC_ALL=C TZ=UTC0 ls -inL "$program" "$libraries"/*.jar | fingerprint)
  class_data=$cache/$installation.$contents.jsa
fi
if [ ! -f "$class_data" ]; then
  require_java_17
  if [ -n "$class_data" ]; then make_class_data; fi
fi

# A server holds many clients' plans and messages, and runs for months. So it may have a larger
# heap, and it gives back what a busy hour has taken. Each of its hundreds of threads would keep a
# buffer as large as its largest read, and glibc up to eight pools of freed memory for each core.
case "${1:-} $*" in
  "serve "* | "demo "*--serve*)
    options="$options -XX:ErgoHeapSizeLimit=2g -XX:G1PeriodicGCInterval=60000
      -XX:+UnlockExperimentalVMOptions -XX:TrimNativeHeapInterval=10000
      -Djdk.nio.maxCachedBufferSize=262144"
    export MALLOC_ARENA_MAX="${MALLOC_ARENA_MAX:-2}"
    ;;
esac

# The options are split at spaces, and must not be taken for patterns of file names.
set -f
# shellcheck disable=SC2086
exec "$java" $options ${class_data:+"-XX:SharedArchiveFile=$class_data"} ${ACCIO_JAVA_OPTIONS:-} \
  -Daccio.demo="$demo" -Daccio.command="$0" \
  -cp "$class_path${ACCIO_CLASSPATH:+:$ACCIO_CLASSPATH}" io.accio.cli.Main "$@"
