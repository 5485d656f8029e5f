#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: debian-fetch.sh FOLDER APT-GET-ARGUMENT...
# Downloads from Debian 13 into FOLDER, through the mirror that this system uses. apt keeps its
# state in FOLDER, so the system's own sources stay as they are, and it checks the signatures.

source "$(dirname "$0")/common.sh"

SUITE=trixie
KEYRING=/usr/share/keyrings/debian-archive-keyring.gpg

folder=$1
shift

command -v apt-get >/dev/null || fail "This system has no apt-get."

find_mirror() {
  # shellcheck disable=SC2016 # apt expands these fields.
  apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -E '/debian/?$' | sed -n 1p
}
mirror=$(find_mirror) || fail "None of this system's apt sources is a Debian mirror."

mkdir -p "$folder"/apt/{lists/partial,cache,parts}
for type in deb deb-src; do
  echo "$type [signed-by=$KEYRING] $mirror $SUITE main"
done >"$folder/apt/sources.list"

apt=(apt-get
  -o "Dir::Etc::SourceList=$folder/apt/sources.list"
  -o "Dir::Etc::SourceParts=$folder/apt/parts"
  -o "Dir::State::Lists=$folder/apt/lists"
  -o "Dir::Cache=$folder/apt/cache"
  -o Acquire::Languages=none
  -o Acquire::Retries=3)

cd "$folder"
logged debian-update "${apt[@]}" --error-on=any update
logged debian-fetch "${apt[@]}" "$@"
