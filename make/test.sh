#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: test.sh all|debug|soak|PART...
# Runs the parts of the test suite, each even if an earlier one failed, on a JDK that is already
# built. The parts are lint, scripts, sampler, upstream and tools, and for `debug` also units.

source "$(dirname "$0")/common.sh"

jdk=$BUILD/jdk
work=$BUILD/test
jtreg_options=()
case $1 in
  all) set -- lint scripts sampler upstream tools ;;
  debug)
    jdk=$BUILD/jdk-debug
    work=$BUILD/test-debug
    jtreg_options=(-timeoutFactor:12 "-exclude:$ROOT/test/slow-on-fastdebug.txt")
    set -- units sampler
    ;;
  soak)
    work=$BUILD/soak
    jtreg_options=(-manual)
    set -- sampler
    ;;
esac
results=$work/results.txt

# check NAME COMMAND...: one test, whose output is shown only if it fails.
check() {
  local name=$1
  shift
  if (logged "${name// /-}" "$@"); then
    echo "passed $name"
  else
    echo "failed $name"
  fi | tee -a "$results"
}

# counted NAME FOLDER COMMAND...: runs many tests, which write FOLDER/results.txt. A command that
# fails without blaming a test is a failure of its own.
counted() {
  local name=$1 own=$2/results.txt status=0
  shift 2
  say "Testing $name"
  install -D --mode=644 /dev/null "$own"
  "$@" || status=$?
  ((status == 0)) || grep -q '^failed' "$own" || echo "failed to finish" >>"$own"
  sed -E "s|^[a-z]+ |&$name: |" "$own" >>"$results"
}

# jtreg NAME FOLDER ARGUMENT...
jtreg() {
  local name=$1 folder=$work/$2
  shift 2
  counted "$name" "$folder" "$SCRIPTS/jtreg.sh" "--jdk=$jdk" "--work=$folder" \
    -verbose:summary,fail,error "${jtreg_options[@]}" "$@"
}

maven_for_jtreg() {
  JAVA_HOME=$jdk mvn --batch-mode --file "$ROOT/test/pom.xml" "$@"
}

test_lint() {
  say "Linting"
  "$SCRIPTS/packages.sh" shellcheck:shellcheck maven:mvn
  check shellcheck shellcheck "$ROOT"/{.ci/run,make/*.sh,test/make/*.sh,bench/*.sh,leak-trials/*.sh} \
    "$ROOT"/tools/*/src/main/sh/*
  check "the order of includes" "$SCRIPTS/check-includes.sh"
  check "lint of the jtreg tests" maven_for_jtreg "-Dopenjdk.source=$("$SCRIPTS/source.sh")" test-compile
}

test_scripts() {
  local suite
  "$SCRIPTS/packages.sh" git:git util-linux:setpriv openssl:openssl binutils:objdump \
    g++:g++ golang-go:go
  for suite in $(basename --suffix=.sh "$ROOT"/test/make/*.sh | grep -vx run); do
    counted "the $suite" "$work/$suite" "$ROOT/test/make/run.sh" "$work/$suite" "$suite"
  done
}

test_units() {
  counted "the gtests" "$work/units" "$SCRIPTS/gtest.sh" "$work/units"
}

test_sampler() {
  "$SCRIPTS/packages.sh" golang-go:go maven:mvn
  logged async-profiler maven_for_jtreg -Dquick dependency:unpack@async-profiler
  local platform=linux-x64
  [[ $(uname -m) != aarch64 ]] || platform=linux-arm64
  jtreg "the sampler" sampler "$OUR_TESTS" \
    "-Dheapsampler.asyncProfiler=$ROOT/test/target/async-profiler/$platform/libasyncProfiler.so"
}

test_upstream() {
  local tests=serviceability/jvmti/HeapMonitor
  jtreg "the stock sampler" upstream "$tests"
  # The same work folder, so that the tests are compiled once.
  jtreg "the stock sampler beside a recording" upstream "$tests" \
    -javaoption:-XX:StartHeapSampling=rate=4k,file=heap-%p.pb.gz
}

test_tools() {
  counted "the tools" "$work/tools" "$SCRIPTS/maven-tests.sh" "$work/tools"
}

lock "$work/lock"
: >"$results"
for part in "$@"; do
  declare -F "test_$part" >/dev/null || fail "There is no part of the tests called $part."
  "test_$part"
done
report_results "$results"
