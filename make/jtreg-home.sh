#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Prints the folder of jtreg: JT_HOME if that is set, else Debian's jtreg, unpacked in the cache.

source "$(dirname "$0")/common.sh"

if [[ -n ${JT_HOME:-} ]]; then
  [[ -f $JT_HOME/lib/jtreg.jar ]] || fail "JT_HOME names $JT_HOME, which has no lib/jtreg.jar."
  realpath "$JT_HOME"
  exit
fi

unpacked_from_debian jtreg8 usr/share/jtreg "Name the folder of jtreg 8.2.1 or newer with JT_HOME=PATH."
