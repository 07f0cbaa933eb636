# shellcheck shell=bash
# Debian roots for the scripts beside this file, which source it.
roots=${XDG_CACHE_HOME:-$HOME/.cache}/worldgen/fresh

# bootstrap SUITE ROOT: makes the root unless it is there.
bootstrap() {
  [[ ! -d $2 ]] || return 0
  rm -rf --one-file-system "$2.partial"
  mkdir -p "$2.partial"
  debootstrap --variant=minbase "$1" "$2.partial" ${DEBIAN_MIRROR:+"$DEBIAN_MIRROR"} >"$2.log"
  mv "$2.partial" "$2"
}

# share_network ROOT: apt and npm must reach their mirrors as they do out here, through a proxy too.
share_network() {
  cp -L /etc/resolv.conf /etc/hosts "$1/etc"
  apt-config dump | grep -E '^Acquire::(https?::|Check-)' >"$1/etc/apt/apt.conf.d/99host" || true
  cat "${NODE_EXTRA_CA_CERTS:-/dev/null}" >"$1/authorities.pem"
}

# renew SUITE NAME: sets `root` to a new copy of the suite's smallest system, in which packages start no services.
renew() {
  root=$roots/$1/$2
  bootstrap "$1" "$roots/$1/base"
  rm -rf --one-file-system "$root"
  cp -a "$roots/$1/base" "$root"
  share_network "$root"
  printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root/usr/sbin/policy-rc.d"
  cp "$(dirname "${BASH_SOURCE[0]}")/inside" "$root"
}

# enter ROOT COMMAND...: its mounts and processes end with it, since they are in namespaces of their own.
enter() {
  # shellcheck disable=SC2016 # for the inner shell
  unshare --mount --pid --fork --kill-child --mount-proc="$1/proc" sh -ec '
    mount -t tmpfs tmpfs "$0/dev/shm"
    mount -t devpts -o newinstance devpts "$0/dev/pts"
    exec chroot "$0" env -i HOME=/root PATH=/usr/sbin:/usr/bin NODE_EXTRA_CA_CERTS=/authorities.pem "$@"
  ' "$@"
}
