# require PROGRAM apt=PACKAGE other=PACKAGE [CHECK...]
# Leaves PROGRAM on PATH, installing it with the system's package manager if it is not there.
# For a library, CHECK is a command that succeeds once it is installed.
require() {
  local program=$1 debian=${2#apt=} other=${3#other=} sudo=
  shift 3
  [ $# -gt 0 ] || set -- command -v "$program"
  # Debian puts nginx in /usr/sbin, which only root has on PATH.
  PATH=$PATH:/usr/sbin
  "$@" >/dev/null 2>&1 && return
  [ "$(id -u)" = 0 ] || sudo=sudo

  echo "$program is missing; installing it with the system's package manager." >&2
  if command -v apt-get >/dev/null; then
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$debian"
  elif command -v dnf >/dev/null; then
    $sudo dnf install -y "$other"
  elif command -v apk >/dev/null; then
    $sudo apk add "$other"
  elif command -v brew >/dev/null; then
    brew install "$other"
  fi
  "$@" >/dev/null 2>&1 && return
  echo "Could not install $program. Install it yourself and run this again." >&2
  return 1
}
