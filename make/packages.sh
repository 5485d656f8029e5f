#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: packages.sh PACKAGE[:COMMAND]...
# Installs the Debian packages that are missing, or prints the command if it may not.
# A package is not missing if its COMMAND is on the PATH, wherever that came from.

source "$(dirname "$0")/common.sh"

is_present() {
  if [[ $1 == *:* ]]; then
    command -v "${1#*:}" >/dev/null
  elif command -v dpkg-query >/dev/null; then
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
  else
    true # Other systems name libraries differently; OpenJDK's configure says which it lacks.
  fi
}

missing=()
for package in "$@"; do
  is_present "$package" || missing+=("${package%:*}")
done
((${#missing[@]} > 0)) || exit 0

command -v apt-get >/dev/null ||
  fail "Install what Debian calls ${missing[*]}, then try again."

as_root=()
if ((EUID != 0)); then
  as_root=(sudo --non-interactive)
  "${as_root[@]}" true 2>/dev/null || fail "Packages are missing. Run this, then try again:
  sudo apt-get update && sudo apt-get install --no-install-recommends ${missing[*]}"
fi

lock "$CACHE/locks/packages"
say "Installing ${missing[*]}"
# An unrelated source that cannot be reached fails the update, but not the installation.
(logged apt-update "${as_root[@]}" apt-get update) 2>/dev/null || true
logged apt-install "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
  apt-get -o DPkg::Lock::Timeout=600 install --yes --no-install-recommends "${missing[@]}"
