# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Tests of the build scripts, for run.sh. Each gets a project, a cache and a few-line stand-in for
# OpenJDK's source of its own, so that none compiles HotSpot.
# shellcheck shell=bash

HOOKED=src/hotspot/share/runtime/thread.cpp
ADDED=src/hotspot/share/heapsampler/heap/heapSamplerRows.cpp

set_up() {
  export HEAPSAMPLER_CACHE=$PWD/cache JDK_SOURCE=$PWD/openjdk
  write openjdk/make/conf/version-numbers.conf DEFAULT_VERSION_FEATURE=25
  write "openjdk/$HOOKED" one two three
  mkdir 'our project'
  cd 'our project' || return
  cp -r "$SCRIPTS" .
  write "$ADDED" sampler
  write native-test-agents/libHeapSamplerAgent.c agent
  write src/hotspot/patches/01-hook.patch 'Why the hook is there.' '' "diff --git a/$HOOKED b/$HOOKED" \
    "--- a/$HOOKED" "+++ b/$HOOKED" '@@ -1,3 +1,4 @@' ' one' ' two' '+hook' ' three'
}

overlay() {
  make/overlay.sh "$JDK_SOURCE" ../tree
}

# with_recipe LINE: gives the stand-in a make that runs LINE and counts its runs.
with_recipe() {
  write "$JDK_SOURCE/Makefile" 'hotspot:' $'\techo run >>../runs' $'\t'"$1"
  write ../output/spec.gmk
  overlay
}

openjdk_make() {
  make/openjdk-make.sh "$(realpath ../tree)" "$(realpath ../output)" hotspot
}

test_overlay_changes_the_tree_and_not_the_source() {
  overlay
  [[ $(xargs <"../tree/$HOOKED") == 'one two hook three' ]]
  [[ $(xargs <"$JDK_SOURCE/$HOOKED") == 'one two three' ]]
  cmp "$ADDED" "../tree/$ADDED"
  [[ -f ../tree/test/hotspot/jtreg/$OUR_TESTS/agents/libHeapSamplerAgent.c ]]
}

test_overlay_writes_only_what_differs() {
  overlay
  find ../tree -type f -exec touch --date=2020-01-01 {} +
  write "$ADDED" SAMPLER
  overlay
  [[ $(find ../tree -type f -newermt 2020-01-02) == "../tree/$ADDED" ]]
}

test_overlay_undoes_what_is_gone_and_keeps_the_build() {
  touch --date=2020-01-01 "$JDK_SOURCE/$HOOKED"
  overlay
  write ../tree/build/object.o
  rm "$ADDED" src/hotspot/patches/*
  overlay
  cmp "$JDK_SOURCE/$HOOKED" "../tree/$HOOKED"
  [[ ../tree/$HOOKED -nt $JDK_SOURCE/$HOOKED && ! -e ../tree/$ADDED && -e ../tree/build/object.o ]]
}

test_overlay_has_our_gtests_and_not_those_of_openjdk() {
  local gtests=test/hotspot/gtest
  write "$JDK_SOURCE/$gtests/gtestMain.cpp"
  write "$JDK_SOURCE/$gtests/runtime/test_os.cpp"
  write "$gtests/heapsampler/test_ours.cpp"
  overlay
  [[ $(cd "../tree/$gtests" && find . -type f | sort | xargs) == './gtestMain.cpp ./heapsampler/test_ours.cpp' ]]
}

test_include_against_the_order_of_folders_is_refused() {
  local sampler=src/hotspot/share/heapsampler
  cp "$ROOT/$sampler/heapSampler.hpp" "$sampler"
  write "$ADDED" '#include "heapsampler/heapSampler.hpp"' '#include "heapsampler/stack/heapSamplerNames.hpp"' \
    '#include "heapsampler/heap/heapSamplerRows.hpp"'
  make/check-includes.sh
  write "$ADDED" '' '#include "heapsampler/output/heapSamplerDump.hpp"'
  refuses 'heap/heapSamplerRows.cpp:2 includes the folder output' make/check-includes.sh
  write "$ADDED" '#include "../output/heapSamplerDump.hpp"'
  refuses 'must include it as' make/check-includes.sh
  write "$ADDED"
  write "$sampler/other/heapSamplerOther.cpp" code
  refuses 'does not list the folder of other/' make/check-includes.sh
}

test_hook_follows_its_context() {
  write "$JDK_SOURCE/$HOOKED" new lines one two three
  overlay
  [[ $(xargs <"../tree/$HOOKED") == 'new lines one two hook three' ]]
}

test_patch_that_does_not_apply_is_named_and_changes_nothing() {
  overlay
  cp -r ../tree ../before
  write "$JDK_SOURCE/$HOOKED" changed two three
  refuses '01-hook.patch does not apply' make/jdk.sh release
  refuses '01-hook.patch does not apply' overlay
  diff -r ../before ../tree
  rm "$JDK_SOURCE/$HOOKED"
  refuses "has no $HOOKED" overlay
}

test_manual_shows_how_to_change_a_hook() {
  local commands
  commands=$(manual_block contributing 'git apply --reject')
  mv src/hotspot/patches/{01-hook,02-allocation}.patch
  ln -s "$PWD" ../heapsampler
  (
    export HOME=${PWD%/*}
    cd "$JDK_SOURCE" || exit
    git init --quiet
    git add .
    git -c user.name=test -c user.email=test commit --quiet --message=pristine
    bash -ec "${commands/'# then edit the files'/"; sed -i s/hook/mended/ $HOOKED"}"
    [[ -z $(git status --porcelain) ]]
  )
  overlay
  [[ $(xargs <"../tree/$HOOKED") == 'one two mended three' ]]
  grep 'Why the hook is there' src/hotspot/patches/02-allocation.patch
}

test_manual_lists_each_make_target() {
  local target targets
  targets=$(make --directory="$ROOT" --no-print-directory help | awk '$2 != "help" { print $2 }')
  grep -x demo <<<"$targets"
  for target in $targets; do
    grep -F "\`make $target\`" "$ROOT/docs/contributing.md"
  done
}

test_one_patch_gives_the_same_tree() {
  overlay
  local patch
  patch=$(make/patch.sh)
  git -C "$JDK_SOURCE" init --quiet
  git -C "$JDK_SOURCE" apply "$patch"
  diff -r --exclude=.git "$JDK_SOURCE" ../tree
}

test_tarball_is_unpacked_once_by_concurrent_builds() {
  tar -czf 'a jdk.tar.gz' -C .. openjdk
  JDK_SOURCE='a jdk.tar.gz' make/source.sh >first 2>>progress &
  JDK_SOURCE='a jdk.tar.gz' make/source.sh >second 2>>progress
  wait $!
  cmp first second
  diff -r "$(<first)" "$JDK_SOURCE"
  [[ $(grep -c Unpacking progress) == 1 ]]
}

test_wrong_source_is_refused() {
  JDK_SOURCE=absent refuses 'absent, which does not exist' make/source.sh
  JDK_SOURCE=src refuses 'is not OpenJDK source' make/source.sh
  JDK_SOURCE=$ADDED refuses 'tar failed' make/source.sh
  write "$JDK_SOURCE/make/conf/version-numbers.conf" DEFAULT_VERSION_FEATURE=21
  refuses 'is OpenJDK 21' make/source.sh
}

test_source_that_was_not_tested_is_named() {
  write "$JDK_SOURCE/make/conf/version-numbers.conf" DEFAULT_VERSION_{FEATURE=25,INTERIM=0,UPDATE=99,PATCH=0}
  make/patch.sh 2>progress
  grep -F "is OpenJDK 25.0.99, but the sampler was tested with Debian's $TESTED_OPENJDK" progress

  local tested=openjdk-25_$TESTED_OPENJDK.orig.tar.gz
  tar -czf "$tested" -C .. openjdk
  JDK_SOURCE=$tested make/patch.sh 2>progress
  [[ $(<progress) != *'was tested'* ]]
}

# ci_with TEST-RECIPE TEST-DEBUG-RECIPE: runs CI on a Makefile of these, with its output in "output".
ci_with() {
  cp -r "$ROOT/.ci" .
  mkdir -p build/test{,-debug}
  write Makefile '.PHONY: test test-debug' test: $'\t'"$1" test-debug: $'\t'"$2"
  .ci/run >output 2>&1
}

test_ci_counts_both_runs_and_what_never_ran() {
  local pass='echo passed a >build/$@/results.txt'
  ci_with "$pass" "$pass"
  [[ $(tail -n 1 output) == '2 passed, 0 failed' ]]
  local recipe
  for recipe in "${pass/passed/failed}; false" false; do
    if ci_with "$recipe" "$pass"; then false; fi
    [[ $(tail -n 1 output) == '1 passed, 1 failed' ]]
  done
  if ci_with "$pass" "$pass; false"; then false; fi
  [[ $(tail -n 1 output) == '2 passed, 1 failed' ]]
}

test_make_runs_again_only_after_a_change() {
  with_recipe true
  openjdk_make
  overlay
  openjdk_make
  [[ $(wc -l <../runs) == 1 ]]
  write "$ADDED" changed
  overlay
  openjdk_make
  [[ $(wc -l <../runs) == 2 ]]
}

test_failed_make_names_its_cause_and_its_log() {
  with_recipe '@echo "thread.cpp:1:1: error: no such thing"; false'
  refuses 'error: no such thing' openjdk_make
  refuses build/logs/make-output.log openjdk_make
}

test_warning_in_our_file_fails_every_time() {
  with_recipe true
  write ../output/hotspot/variant-server/libjvm/objs/heapSamplerRows.o.log 'warning: unused variable'
  refuses 'must compile without warnings' openjdk_make
  refuses 'must compile without warnings' openjdk_make
}

test_cut_off_object_of_a_killed_build_is_discarded() {
  with_recipe true
  write ../output/old.o
  touch --date=2020-01-01 ../output/old.o
  touch --date=2020-01-02 ../output/heapsampler.started
  write ../output/cut-off.o
  openjdk_make
  [[ -e ../output/old.o && ! -e ../output/cut-off.o ]]
}

test_count_fails_on_a_failure_and_on_no_tests() {
  write results 'passed a' 'failed b' 'passed c'
  refuses '' report_to_errors results
  [[ $(tail -n 1 errors.txt) == '2 passed, 1 failed' ]]
  refuses '0 passed, 0 failed' report_to_errors /dev/null
}

test_real_hooks_are_few_and_documented() {
  local hook hooks=("$ROOT"/src/hotspot/patches/*.patch)
  for hook in "${hooks[@]}"; do
    grep -F "| \`$(basename "$hook" .patch)\` |" "$ROOT/docs/shipping.md"
  done
  (($(grep -hE '^[-+]' "${hooks[@]}" | grep -cvE '^(--- a|\+\+\+ b)/') <= 400))
}

report_to_errors() {
  report_results "$1" >&2
}
