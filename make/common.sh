# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Sourced by every script here: where things are, and how to report and fail.
# Progress goes to standard error, so that a script can print its result for its caller.
# shellcheck shell=bash disable=SC2034

set -euo pipefail
shopt -s inherit_errexit nullglob

VERSION=0.1.0
# The release of OpenJDK on which the whole suite last passed, as Debian names its tarball.
TESTED_OPENJDK=25.0.5.1+2
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
SCRIPTS=$ROOT/make
BUILD=$ROOT/build
CACHE=$(realpath -m "${HEAPSAMPLER_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/heapsampler}")
# A link to the tarball of Debian's that this checkout builds from.
CHOSEN_TARBALL=$BUILD/openjdk-tarball
OUR_TESTS=serviceability/heapsampler

# OpenJDK's make takes every variable from our make's command line for one of its own.
unset MAKEFLAGS MFLAGS MAKELEVEL

# With no locale, as in a bare container, Java can open no file whose name is not ASCII.
export LANG=${LANG:-C.UTF-8}

say() {
  printf '==> %s\n' "$*" >&2
}

fail() {
  printf 'Error: %s\n' "$*" >&2
  exit 1
}

# lock FILE: holds FILE until this script and its children have ended, however they end.
lock() {
  local descriptor
  mkdir -p "$(dirname "$1")"
  exec {descriptor}>>"$1"
  if ! flock --nonblock "$descriptor"; then
    say "Waiting for another build, which holds $1"
    flock "$descriptor"
  fi
}

# logged NAME COMMAND...: runs COMMAND with its output in build/logs/NAME.log.
logged() {
  local log=$BUILD/logs/$1.log
  shift
  mkdir -p "$BUILD/logs"
  "$@" >"$log" 2>&1 || fail_with_log "$(basename "$1") failed" "$log"
}

# fail_with_log MESSAGE LOG
fail_with_log() {
  tail -n 40 "$2" >&2
  fail "$1. The whole log is $2"
}

# Sets SCRATCH to a folder that goes away with this script. It is in the cache, so that a
# finished result moves into its place there by one rename.
make_scratch() {
  mkdir -p "$CACHE/scratch"
  SCRATCH=$(mktemp -d "$CACHE/scratch/XXXXXX")
  trap 'rm -rf "$SCRATCH"' EXIT
}

# unpacked_from_debian PACKAGE FOLDER ADVICE: prints where the cache has that folder of Debian 13's
# package, and downloads it the first time. ADVICE is for when that fails.
unpacked_from_debian() {
  local name=${2##*/}
  lock "$CACHE/locks/$name"
  if [[ ! -d $CACHE/$name ]]; then
    say "Downloading $name"
    make_scratch
    "$SCRIPTS/debian-fetch.sh" "$SCRATCH" download "$1" || fail "Could not download $name. $3"
    dpkg --extract "$SCRATCH/$1"_*.deb "$SCRATCH/unpacked"
    mv "$SCRATCH/unpacked/$2" "$CACHE/$name"
  fi
  echo "$CACHE/$name"
}

# report_results FILE: lists the failures among FILE's "passed NAME" and "failed NAME" lines, then
# counts both. Succeeds if some passed and none failed.
report_results() {
  awk '/^passed / { passed++ }
       /^failed / { failed++; print }
       END { printf "%d passed, %d failed\n", passed, failed; exit failed || !passed }' "$1"
}

# tree_of SOURCE: where the pristine folder SOURCE, as source.sh prints it, is built.
tree_of() {
  case $1 in
    "$CACHE"/sources/*) echo "$CACHE/trees/$(basename "$1")" ;;
    *) echo "$CACHE/trees/checkout-$(sha256sum <<<"$1" | cut -c1-12)" ;;
  esac
}
