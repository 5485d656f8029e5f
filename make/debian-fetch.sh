#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: debian-fetch.sh FOLDER APT-GET-ARGUMENT...
# Downloads from Debian 13 and its security suite into FOLDER, through the mirrors that this system
# uses. apt takes the newest version of the two, and checks the signatures. It keeps its state in
# FOLDER, so the system's own sources stay as they are.

source "$(dirname "$0")/common.sh"

SUITE=trixie
KEYRING=/usr/share/keyrings/debian-archive-keyring.gpg

folder=$1
shift

command -v apt-get >/dev/null || fail "This system has no apt-get."

# find_mirror PATTERN: the first of this system's apt sources whose address matches.
find_mirror() {
  # shellcheck disable=SC2016 # apt expands these fields.
  apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -E "$1" | sed -n 1p
}

# read_suites 'MIRROR SUITE'...
read_suites() {
  local suite
  for suite in "$@"; do
    echo "deb [signed-by=$KEYRING] $suite main"
    echo "deb-src [signed-by=$KEYRING] $suite main"
  done >"$folder/apt/sources.list"
  logged debian-update "${apt[@]}" --error-on=any update
}

apt=(apt-get
  -o "Dir::Etc::SourceList=$folder/apt/sources.list"
  -o "Dir::Etc::SourceParts=$folder/apt/parts"
  -o "Dir::State::Lists=$folder/apt/lists"
  -o "Dir::Cache=$folder/apt/cache"
  -o Acquire::Languages=none
  -o Acquire::http::Timeout=15
  -o Acquire::Retries=3)

mirror=$(find_mirror '/debian/?$') || fail "None of this system's apt sources is a Debian mirror."
mkdir -p "$folder"/apt/{lists/partial,cache,parts}
cd "$folder"

gap=
if ! security=$(find_mirror '/debian-security/?$|//security\.debian\.org/?$'); then
  gap="None of this system's apt sources is a mirror of Debian's security suite"
elif ! (read_suites "$mirror $SUITE" "$security $SUITE-security") 2>/dev/null; then
  gap="Could not read $SUITE-security from this system's mirror of it"
fi
if [[ -n $gap ]]; then
  read_suites "$mirror $SUITE"
  say "$gap, so the download may lack security fixes."
fi
logged debian-fetch "${apt[@]}" "$@"
