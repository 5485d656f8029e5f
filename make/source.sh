#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Prints the folder of pristine OpenJDK source, which nothing ever writes to: JDK_SOURCE if that
# is a folder, else the unpacked tarball that JDK_SOURCE names, else Debian's tarball, unpacked.

source "$(dirname "$0")/common.sh"

# check_is_jdk_25 FOLDER NAME
check_is_jdk_25() {
  local numbers=$1/make/conf/version-numbers.conf feature
  [[ -f $numbers ]] || fail "$2 is not OpenJDK source: it has no make/conf/version-numbers.conf."
  feature=$(sed -n 's/^DEFAULT_VERSION_FEATURE=//p' "$numbers")
  [[ $feature == 25 ]] || fail "$2 is OpenJDK $feature; the sampler needs OpenJDK 25."
}

newest_download() {
  printf '%s\n' "$CACHE"/downloads/openjdk-25_*.orig.tar.* | sort --version-sort | tail -n 1
}

download() {
  say "Downloading the source of OpenJDK 25"
  "$SCRIPTS/debian-fetch.sh" "$SCRATCH/download" source --download-only --only-source openjdk-25 ||
    fail "Could not download OpenJDK. Name a jdk25u checkout or tarball with JDK_SOURCE=PATH."
  mkdir -p "$CACHE/downloads"
  mv "$SCRATCH"/download/openjdk-25_*.orig.tar.* "$CACHE/downloads/"
}

# unpack TARBALL FOLDER
unpack() {
  say "Unpacking $1"
  mkdir -p "$SCRATCH/source" "$(dirname "$2")"
  logged unpack tar --extract --file "$1" --directory "$SCRATCH/source" \
    --strip-components=1 --no-same-owner
  check_is_jdk_25 "$SCRATCH/source" "$1"
  mv "$SCRATCH/source" "$2"
}

given=${JDK_SOURCE:-}
given=${given/#\~\//$HOME/} # Not every shell expands the tilde in "make JDK_SOURCE=~/jdk".
if [[ -d $given ]]; then
  check_is_jdk_25 "$given" "$given"
  realpath "$given"
  exit
fi
[[ -z $given || -f $given ]] || fail "JDK_SOURCE names $given, which does not exist."

"$SCRIPTS/packages.sh" xz-utils:xz
lock "$CACHE/locks/source"
make_scratch
[[ -n $given || -n $(newest_download) ]] || download
tarball=${given:-$(newest_download)}
folder=$CACHE/sources/$(sha256sum <"$tarball" | cut -c1-12)
[[ -d $folder ]] || unpack "$tarball" "$folder"
echo "$folder"
