# require_promtool
# Leaves promtool on PATH. It needs require.sh.
# Debian 12 has promtool only in the package of the Prometheus server, which would start a service.
# There the one program is unpacked from that package into /usr/local/bin.
require_promtool() {
  command -v promtool >/dev/null && return
  if command -v apt-get >/dev/null; then
    local sudo= unpacked
    [ "$(id -u)" = 0 ] || sudo=sudo
    $sudo apt-get update -qq
    if [ -z "$(apt-cache madison promtool)" ]; then
      echo "promtool is missing; unpacking it from the package prometheus into /usr/local/bin." >&2
      unpacked=$(mktemp -d)
      (cd "$unpacked" && apt-get download -qq prometheus && dpkg-deb --extract prometheus_*.deb . &&
        $sudo install usr/bin/promtool /usr/local/bin/) || echo "Could not unpack promtool." >&2
      rm -rf "$unpacked"
    fi
  fi
  require promtool apt=promtool other=prometheus
}
