#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: conformance.sh [TEST]...
# Runs OpenJDK's own tests with a heap and a native recording on, then each that failed without the
# sampler. A test that fails there too says nothing about the sampler and is counted apart.

source "$(dirname "$0")/common.sh"

work=$BUILD/conformance
# The last two hold the native parts of the test libraries.
agents=(--agents=serviceability/jvmti --agents=serviceability/dcmd --agents=gc
  --agents=testlibrary/jvmti --agents=../../lib/jdk/test/lib)
(($# > 0)) || set -- serviceability/jvmti serviceability/dcmd :tier1_gc

# tests_that OUTCOME RUN
tests_that() {
  sed -n "s/^$1 //p" "$work/$2/results.txt" | sort
}

lock "$work/lock"
rm -f "$work"/*/results.txt
say "Running $* with recordings on"
# A flag would miss the JVMs that tests start with flags of their own, and would make jtreg leave out
# the tests that want none.
make_scratch
HEAPSAMPLER_START="event=heap+native,rate=16k,exitgc=false,file=$SCRATCH/%p.pb.gz" \
  "$SCRIPTS/jtreg.sh" "--work=$work/recording" "${agents[@]}" '-keywords:!headful' \
  -e:HEAPSAMPLER_START "$@" || [[ -s $work/recording/results.txt ]]

mapfile -t failures < <(tests_that failed recording | grep -E '\.(java|sh)(#|$)')
install -D --mode=644 /dev/null "$work/stock/results.txt"
if ((${#failures[@]} > 0)); then
  stock_jdk=$("$SCRIPTS/jdk.sh" stock)
  say "Running the ${#failures[@]} that failed without the sampler"
  "$SCRIPTS/jtreg.sh" "--jdk=$stock_jdk" "--work=$work/stock" "${agents[@]}" "${failures[@]}" || true
fi

comm -12 <(tests_that failed recording) <(tests_that failed stock) >"$work/fail-anyway.txt"
{
  tests_that passed recording | sed 's/^/passed /'
  tests_that failed recording | comm -23 - "$work/fail-anyway.txt" | sed 's/^/failed /'
} >"$work/results.txt"

echo
echo "$(wc -l <"$work/fail-anyway.txt") fail without the sampler too; $work/fail-anyway.txt lists them"
report_results "$work/results.txt"
