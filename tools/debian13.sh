#!/usr/bin/env bash
# Test the real engines in the versions that Debian 13 has: `tools/debian13.sh FOLDER [ARGUMENTS]`.
#
# Run it as root, with debootstrap installed and this project's environment active. It keeps a
# Debian 13 system of 5 GB in the folder. The arguments replace pytest's, and no test has a network.
set -euo pipefail
root=$(realpath -m "${1:?name a folder for Debian 13}")
shift
[ $# -gt 0 ] || set -- -m 'slow or not slow' tests/hosts/{zeroad,warzone}
cd "$(dirname "$0")/.."

[ -e "$root/etc/debian_version" ] || debootstrap --variant=minbase trixie "$root"
packages=(python3 iproute2 strace 0ad warzone2100)
if ! chroot "$root" dpkg -s "${packages[@]}" >/dev/null 2>&1; then
  chroot "$root" apt-get update -qq
  DEBIAN_FRONTEND=noninteractive chroot "$root" \
    apt-get install -qq --no-install-recommends "${packages[@]}" >/dev/null
fi
python -m uv pip install -q --python-version 3.13 --target "$root/opt/rtsai" \
  --reinstall-package rtsai '.[test]'
rm -rf "$root"/opt/{docs,tests,tools}
cp -r pyproject.toml docs tests tools "$root/opt"

# The mounts end with the namespace, so the folder can be deleted safely afterwards.
unshare --mount --net bash -euc '
  mount -t proc proc "$0/proc"
  mount --rbind /dev "$0/dev"
  chroot "$0" ip link set lo up
  chroot "$0" env -i -C /opt CI=true PATH=/usr/bin PYTHONPATH=/opt/rtsai python3 -m pytest "$@"
' "$root" "$@"
