#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: maven-tests.sh WORK
# Lints and tests the tools, their examples and the benchmarks on build/jdk, and lints the leak trials.
# WORK/results.txt gets a line for each test that ran.

source "$(dirname "$0")/common.sh"

work=$1

"$SCRIPTS/packages.sh" maven:mvn npm:npm golang-go:go chromium:chromium \
  chromium-driver:chromedriver util-linux:setpriv
stock_jdk=$("$SCRIPTS/boot-jdk.sh")

# Surefire starts each test case, and the reason why it did not pass, on a line of its own.
list_results() {
  awk '
    function attribute(key) {
      match($0, " " key "=\"[^\"]*")
      return substr($0, RSTART + length(key) + 3, RLENGTH - length(key) - 3)
    }
    function finish() { if (outcome) print outcome, name; outcome = "" }
    /^  <testcase / { finish(); outcome = "passed"; name = attribute("classname") "." attribute("name") }
    /^    <(failure|error)[ >\/]/ { outcome = "failed" }
    /^    <skipped[ >\/]/ { outcome = "" }
    END { finish() }' "$@" </dev/null
}

reports() {
  find "$ROOT"/{tools,examples,bench} -name 'TEST-*.xml' -newer "$work/started" \
    \( -path '*/target/surefire-reports/*' -o -path '*/target/failsafe-reports/*' \)
}

mkdir -p "$work"
touch "$work/started"
status=0
JAVA_HOME=$BUILD/jdk mvn --batch-mode --no-transfer-progress --fail-at-end \
  --file "$ROOT/bench/with-tools.xml" "-Dheapsampler.root=$ROOT" \
  "-Dheapsampler.stockJdk=$stock_jdk" verify 2>&1 |
  tee "$work/maven.log" | grep --line-buffered -E '^\[(ERROR|WARNING)\]|Tests run:|Building .*\]$' ||
  status=$?

mapfile -t files < <(reports)
list_results "${files[@]}" >"$work/results.txt"
((status == 0)) || fail "Maven failed. The whole log is $work/maven.log"
