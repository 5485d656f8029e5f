#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: gtest.sh WORK [GTEST-OPTION]...
# Runs the sampler's gtests, which `make test-debug` builds. WORK/results.txt gets a line for each.

source "$(dirname "$0")/common.sh"

work=$1
shift

mkdir -p "$work"
cd "$work"
status=0
"$BUILD/gtest/gtestLauncher" -jdk "$BUILD/jdk-debug" '--gtest_filter=HeapSampler*' "$@" >gtest.log 2>&1 || status=$?
sed -nE 's/^\[ +OK \] ([^ ]+) \(.*/passed \1/p; s/^\[ +FAILED +\] ([^ ]+) \(.*/failed \1/p' gtest.log >results.txt
((status == 0)) || fail_with_log "A gtest failed" "$PWD/gtest.log"
report_results results.txt
