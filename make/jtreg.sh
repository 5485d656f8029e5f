#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: jtreg.sh [--jdk=FOLDER] [--work=FOLDER] [--agents=FOLDER]... [-JTREG-OPTION]... TEST...
# Runs jtreg tests on a JDK that is already built (build/jdk), after compiling their agents.
# A TEST is a file, folder or :group under test/hotspot/jtreg; all are ours, or all OpenJDK's.
# OpenJDK's agents are found beside the tests; for a group, --agents says where they are.
# Runs with different work folders (build/jtreg) do not disturb each other.
# WORK/results.txt gets one line for each test that was not skipped: "passed NAME" or "failed NAME".

source "$(dirname "$0")/common.sh"

jdk=$BUILD/jdk
work=$BUILD/jtreg
selection=-automatic
options=()
tests=()
agent_folders=()
for argument in "$@"; do
  case $argument in
    --jdk=*) jdk=$(realpath -m "${argument#*=}") ;;
    --work=*) work=$(realpath -m "${argument#*=}") ;;
    --agents=*) agent_folders+=("${argument#*=}") ;;
    -manual) selection=-manual ;;
    -*) options+=("$argument") ;;
    *) tests+=("${argument#*test/hotspot/jtreg/}") ;;
  esac
done
((${#tests[@]} > 0)) || fail "Name a test or a folder of tests, such as $OUR_TESTS."
[[ -x $jdk/bin/java ]] || fail "There is no JDK in $jdk. Run 'make jdk' first."

ours=0
for test in "${tests[@]}"; do
  [[ $test != "$OUR_TESTS"* ]] || ((++ours))
done
((ours == 0 || ours == ${#tests[@]})) || fail "Run our tests and OpenJDK's in separate commands."

"$SCRIPTS/packages.sh" rsync:rsync gcc:gcc g++:g++
((ours == 0)) || "$SCRIPTS/packages.sh" libjemalloc2
source=$("$SCRIPTS/source.sh")
jtreg_home=$("$SCRIPTS/jtreg-home.sh")
upstream=$source/test/hotspot/jtreg
lock "$work/lock"
: >"$work/results.txt"

# jtreg wants tests below OpenJDK's TEST.ROOT and resolves links to them, so ours are copied
# into a skeleton of OpenJDK's test folder.
make_our_suite() {
  mkdir -p "$suite/$OUR_TESTS"
  ln -sfn "$source"/test/{lib,jtreg-ext} "$work/suite/test/"
  ln -sfn "$upstream/testlibrary" "$suite/"
  grep -v '^groups=' "$upstream/TEST.ROOT" >"$suite/TEST.ROOT"
  rsync --archive --delete "$ROOT/test/hotspot/jtreg/$OUR_TESTS/" "$suite/$OUR_TESTS/"
}

# upstream_agents TEST: the agents in TEST's folder, or in the one above a Java package's folder.
upstream_agents() {
  local folder=source/test/hotspot/jtreg/${1%#*}
  [[ -e $folder ]] || return 0
  [[ -d $folder ]] || folder=$(dirname "$folder")
  find "${folder%/MyPackage}" -name 'lib*.c' -o -name 'lib*.cpp'
}

compile_agents() (
  mkdir -p "$work/agents"
  cd "$work/agents"
  ln -sfn "$jdk" jdk
  ln -sfn "$source" source
  ln -sfn "$ROOT/native-test-agents" ours
  if ((ours > 0)); then
    sources=OURS=$(echo ours/lib*.c ours/lib*.cpp)
  else
    sources=UPSTREAM=$(for test in "${tests[@]}" "${agent_folders[@]}"; do
      upstream_agents "$test"
    done | sort -u | tr '\n' ' ')
  fi
  make --silent --keep-going --jobs="$(nproc)" --file="$SCRIPTS/test-agents.mk" "$sources"
)

if ((ours > 0)); then
  suite=$work/suite/test/hotspot/jtreg
  results=$work/ours
  make_our_suite
else
  suite=$upstream
  results=$work/upstream
  options+=("-exclude:$upstream/ProblemList.txt")
fi

# Tests that need no agent still say something when one does not compile.
compile_agents || echo "failed compiling the test agents" >>"$work/results.txt"

# jtreg refuses an option that is given twice.
for default in -verbose:summary -timeoutFactor:4 -retain:fail,error "-concurrency:${JOBS:-$(nproc)}"; do
  [[ " ${options[*]}" == *" ${default%%:*}"* ]] || options+=("$default")
done

# A fastdebug VM would take ten times as long to run jtreg itself and to compile the tests.
quick_jdk=$jdk
[[ ! -x $BUILD/jdk/bin/java ]] || quick_jdk=$BUILD/jdk

rm -rf "$results/report"
status=0
(cd "$suite" && "$quick_jdk/bin/java" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 \
  -jar "$jtreg_home/lib/jtreg.jar" "-jdk:$jdk" "-compilejdk:$quick_jdk" \
  "-workDir:$results" "-reportDir:$results/report" \
  "-nativepath:$work/agents" -agentvm "$selection" -ignore:quiet -ea -esa -e:PATH,HOME \
  -report:executed "${options[@]}" "${tests[@]}") || status=$?

summary=$results/report/text/summary.txt
[[ ! -f $summary ]] || awk '$2 == "Passed." && $3 != "Skipped:" { print "passed", $1 }
  $2 == "Failed." || $2 == "Error." { print "failed", $1 }' "$summary" >>"$work/results.txt"
if ((status != 0)) && ! grep -q '^failed' "$work/results.txt"; then
  echo "failed running jtreg, which ended with status $status" >>"$work/results.txt"
fi
! grep '^failed' "$work/results.txt" >&2 || fail "Each test's output is in its .jtr file in $results"
