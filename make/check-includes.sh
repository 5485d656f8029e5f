#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Fails if a file of the sampler includes a folder that heapSampler.hpp lists after its own.

source "$(dirname "$0")/common.sh"

cd "$ROOT/src/hotspot/share/heapsampler"
awk '
  function complain(message) { print "Error: " message >"/dev/stderr"; failed = 1 }
  FILENAME == "heapSampler.hpp" && /^\/\/   [a-z]+  / { place[$2] = ++folders }
  FNR == 1 {
    own = FILENAME
    if (sub(/\/.*/, "", own) && !(own in place)) complain("heapSampler.hpp does not list the folder of " FILENAME ".")
  }
  /^ *# *include *["<].*heapSampler[A-Z]/ {
    included = $0
    if (!sub(/^[^"<]*["<]heapsampler\//, "", included) || !sub(/\/heapSampler[^\/]*$/, "", included) || !(included in place))
      complain(FILENAME ":" FNR " must include it as \"heapsampler/FOLDER/FILE\".")
    else if (!(own in place) || place[included] > place[own])
      complain(FILENAME ":" FNR " includes the folder " included ", which comes after its own.")
  }
  END { exit failed }' heapSampler.hpp [a-z]*/*
