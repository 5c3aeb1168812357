# jdk25_home [MAVEN ARGUMENT...]
# Prints the home of a JDK 25 or newer for the tests of virtual threads and of the agent, or "none".
# A missing one comes from conda-forge, into target/. A system package would change the user's default Java.
jdk25_home() {
  local argument home prefix=$PWD/target/jdk25
  for argument; do
    case $argument in -Djdk25.home=*) echo "${argument#*=}" && return ;; esac
  done
  for home in "${JAVA_HOME:-}" /usr/lib/jvm/* /Library/Java/JavaVirtualMachines/*/Contents/Home \
    "$HOME"/.sdkman/candidates/java/* "$prefix/lib/jvm"; do
    is_jdk25 "$home" && echo "$home" && return
  done
  if command -v micromamba >/dev/null; then
    echo "JDK 25 is missing; installing it in $prefix." >&2
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge openjdk=25 >&2 || true
  fi
  if is_jdk25 "$prefix/lib/jvm"; then echo "$prefix/lib/jvm"; else echo none; fi
}

is_jdk25() {
  local version
  version=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release" 2>/dev/null)
  [ "${version:-0}" -ge 25 ]
}

warn_if_no_jdk25() {
  [ "$1" = none ] || return 0
  cat >&2 <<'TEXT'

WARNING: THIS RUN IS INCOMPLETE. It has no JDK 25, so it leaves out the tests that need a newer Java than Maven's:
those of virtual threads, and of the agent on JDK 25. Pass -Djdk25.home=DIRECTORY, or install micromamba, with which
this script fetches one.

TEXT
}
