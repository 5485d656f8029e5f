#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Chooses the newest OpenJDK 25 that Debian offers for this checkout, unless JDK_SOURCE is set.
# make runs this once, before its first target. source.sh then keeps to the choice, so the source
# cannot change between two steps, even if another checkout downloads a newer one meanwhile.

source "$(dirname "$0")/common.sh"

MINUTES_BETWEEN_CHECKS=60
downloads=$CACHE/downloads
last_check=$downloads/last-check

newest_download() {
  printf '%s\n' "$downloads"/openjdk-25_*.orig.tar.* | sort --version-sort | tail -n 1
}

# apt does not download a file that it finds in its folder, so it gets copies of those we have.
download_newest() {
  local tarball
  mkdir -p "$SCRATCH/download" "$downloads"
  for tarball in "$downloads"/openjdk-25_*.orig.tar.*; do
    cp "$tarball" "$SCRATCH/download/" || return
  done
  # A failed attempt counts too, or each build without a network would wait for apt to give up.
  touch "$last_check"
  "$SCRIPTS/debian-fetch.sh" "$SCRATCH/download" source --download-only --only-source openjdk-25 &&
    mv "$SCRATCH"/download/openjdk-25_*.orig.tar.* "$downloads/"
}

[[ -z ${JDK_SOURCE:-} ]] || exit 0

lock "$CACHE/locks/download"
make_scratch
known=$(newest_download)
if [[ -z $known ]]; then
  say "Downloading the source of OpenJDK 25"
  download_newest ||
    fail "Could not download OpenJDK. Name a jdk25u checkout or tarball with JDK_SOURCE=PATH."
elif [[ -z $(find "$last_check" -mmin "-$MINUTES_BETWEEN_CHECKS" 2>/dev/null) ]]; then
  say "Asking Debian for a newer OpenJDK 25"
  if download_newest 2>"$SCRATCH/messages"; then
    cat "$SCRATCH/messages" >&2
  else
    say "Could not ask Debian, so ${known##*/} may be out of date. $(tail -n 1 "$SCRATCH/messages")"
  fi
fi

newest=$(newest_download)
previous=$(readlink "$CHOSEN_TARBALL") || previous=$known
[[ -z $previous || ${previous##*/} == "${newest##*/}" ]] ||
  say "Moving from ${previous##*/} to ${newest##*/}"
mkdir -p "$BUILD"
ln -sfn "$newest" "$CHOSEN_TARBALL"
