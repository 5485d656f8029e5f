#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: stage.sh SOURCE STAGE
# Fills the new folder STAGE with every file that we add to OpenJDK or change in it, at OpenJDK's
# paths. Changed files start as copies from the pristine folder SOURCE.

source "$(dirname "$0")/common.sh"

source=$1
stage=$2

# add FOLDER PLACE
add() {
  [[ -d $ROOT/$1 ]] || return 0
  mkdir -p "$stage/$2"
  cp --recursive "$ROOT/$1/." "$stage/$2"
}

# apply PATCH
apply() {
  local name=${1#"$ROOT"/} file output
  while read -r file; do
    [[ ! -e $stage/$file ]] || continue
    [[ -f $source/$file ]] || fail "$name does not apply: $source has no $file."
    install -D --mode=644 "$source/$file" "$stage/$file"
  done < <(sed -nE 's|^--- a/([^\t]+).*|\1|p' "$1")

  # A hunk may move, but its context must match: a hook beside the wrong line still compiles.
  output=$(patch --directory="$stage" --strip=1 --fuzz=0 --forward --batch \
    --no-backup-if-mismatch --reject-file=- <"$1" 2>&1) ||
    fail "$name does not apply to $source:"$'\n'"$output"
}

mkdir "$stage"
add src/hotspot/share src/hotspot/share
add src/java.base src/java.base
add src/jvmti-spec src/hotspot/share/prims
add test/hotspot test/hotspot
add native-test-agents "test/hotspot/jtreg/$OUR_TESTS/agents"
for patch in "$ROOT"/src/hotspot/patches/*.patch; do
  apply "$patch"
done
