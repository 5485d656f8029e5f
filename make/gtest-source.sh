#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Prints the folder of GoogleTest's source: GTEST_SOURCE if that is set, else Debian's, unpacked in the cache.

source "$(dirname "$0")/common.sh"

if [[ -n ${GTEST_SOURCE:-} ]]; then
  [[ -d $GTEST_SOURCE/googlemock ]] || fail "GTEST_SOURCE names $GTEST_SOURCE, which has no folder googlemock."
  realpath "$GTEST_SOURCE"
  exit
fi

unpacked_from_debian googletest usr/src/googletest \
  "Name the source of GoogleTest 1.14 or newer with GTEST_SOURCE=PATH."
