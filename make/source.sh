#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: source.sh [--say-if-untested]
# Prints the folder of pristine OpenJDK source, which nothing ever writes to: JDK_SOURCE if that
# is a folder, else the unpacked tarball that JDK_SOURCE names, else the tarball of Debian's that
# choose-source.sh chose, unpacked.

source "$(dirname "$0")/common.sh"

# check_is_jdk_25 FOLDER NAME
check_is_jdk_25() {
  local numbers=$1/make/conf/version-numbers.conf feature
  [[ -f $numbers ]] || fail "$2 is not OpenJDK source: it has no make/conf/version-numbers.conf."
  feature=$(sed -n 's/^DEFAULT_VERSION_FEATURE=//p' "$numbers")
  [[ $feature == 25 ]] || fail "$2 is OpenJDK $feature; the sampler needs OpenJDK 25."
}

# version_of FOLDER ORIGIN: only the name of Debian's tarball has the build number, as in 25.0.5+8.
version_of() {
  if [[ ${2##*/} =~ ^openjdk-25_(.+)\.orig\.tar\. ]]; then
    echo "${BASH_REMATCH[1]}"
  else
    sed -nE 's/^DEFAULT_VERSION_(FEATURE|INTERIM|UPDATE|PATCH)=//p' \
      "$1/make/conf/version-numbers.conf" | paste -sd . | sed -E 's/(\.0)+$//'
  fi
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

origin=${JDK_SOURCE:-}
origin=${origin/#\~\//$HOME/} # Not every shell expands the tilde in "make JDK_SOURCE=~/jdk".
if [[ -z $origin ]]; then
  [[ -f $CHOSEN_TARBALL ]] || "$SCRIPTS/choose-source.sh"
  origin=$(readlink "$CHOSEN_TARBALL")
fi

if [[ -d $origin ]]; then
  check_is_jdk_25 "$origin" "$origin"
  folder=$(realpath "$origin")
else
  [[ -f $origin ]] || fail "JDK_SOURCE names $origin, which does not exist."
  "$SCRIPTS/packages.sh" xz-utils:xz
  lock "$CACHE/locks/source"
  make_scratch
  folder=$CACHE/sources/$(sha256sum <"$origin" | cut -c1-12)
  [[ -d $folder ]] || unpack "$origin" "$folder"
fi

if [[ ${1:-} == --say-if-untested ]]; then
  version=$(version_of "$folder" "$origin")
  [[ $version == "$TESTED_OPENJDK" ]] ||
    say "$origin is OpenJDK $version, but the sampler was tested with Debian's $TESTED_OPENJDK." \
      "Run 'make test' before you rely on this build."
fi
echo "$folder"
