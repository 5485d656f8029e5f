#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: run.sh [--build-only | --no-build] [--effort=FACTOR] [NAME...]
# Builds the harness if it has changed, and measures build/jdk, or the JDK 25 in BENCH_JDK.
# A NAME is a section or a part of one, a workload or a profiler; see docs/performance.md. The
# report goes to standard output, and that of a whole run also to build/bench.md.

source "$(dirname "$0")/../make/common.sh"

jdk=$(realpath -m "${BENCH_JDK:-$BUILD/jdk}")
target=$ROOT/bench/target

is_up_to_date() {
  [[ -f $target/built && -z $(find "$ROOT"/{bench,tools} \
    \( -name target -o -name node_modules \) -prune -o -type f -newer "$target/built" -print -quit) ]]
}

build_harness() {
  say "Building the harness"
  "$SCRIPTS/packages.sh" maven:mvn npm:npm
  JAVA_HOME=$jdk logged bench mvn --batch-mode --file "$ROOT/bench/with-tools.xml" \
    --projects :heapsampler-bench --also-make -Dquick -Dmaven.test.skip=true package
  touch "$target/built"
}

build_agents() {
  local agents=(callbackAgent mallocLibrary) agent
  if grep -q can_sample_heap "$jdk/include/jvmti.h"; then
    agents+=(liveTracesAgent)
  fi
  for agent in "${agents[@]}"; do
    gcc -std=c11 -O2 -Wall -Wextra -Werror -Wno-unused-parameter -shared -fPIC \
      -I"$jdk/include" -I"$jdk/include/linux" \
      -o "$SCRATCH/lib$agent.so" "$ROOT/bench/src/main/c/$agent.c"
  done
}

# The unpatched build of the same version, if `make jdk-stock` has made it.
stock_jdk() {
  local folder
  for folder in "$CACHE"/trees/*/build/stock-jdk; do
    if [[ $(grep ^JAVA_VERSION= "$folder/release") == $(grep ^JAVA_VERSION= "$jdk/release") ]]; then
      echo "$folder"
      return
    fi
  done
}

[[ -x $jdk/bin/java ]] || fail "There is no JDK in $jdk. Run \`make jdk\`, or set BENCH_JDK."
if [[ ${1:-} == --no-build ]]; then
  shift
else
  is_up_to_date || build_harness
fi
[[ ${1:-} != --build-only ]] || exit 0

make_scratch
build_agents
# A private copy, so that a build during the run does not disturb it.
cp -r "$target/classes" "$target/lib" "$target/shark" "$SCRATCH"
mkdir "$SCRATCH/boot"
mv "$SCRATCH/classes/jdk" "$SCRATCH/boot"

mkdir -p "$BUILD"
report=$BUILD/bench.md
(($# == 0)) || report=/dev/null
"$jdk/bin/java" -XX:+UseSerialGC -classpath "$SCRATCH/classes:$SCRATCH/lib/*" \
  "-Dbench.root=$ROOT" "-Dbench.stockJdk=${BENCH_STOCK_JDK:-$(stock_jdk)}" \
  "-Djava.io.tmpdir=$SCRATCH" org.heapsampler.bench.Main "$@" | tee "$report"
