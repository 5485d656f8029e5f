#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: run.sh WORK SUITE
# Runs each test_ function of SUITE.sh in an empty folder, after the suite's set_up. A test fails at
# its first failing command. WORK/results.txt gets a line for each.

source "$(dirname "$0")/../../make/common.sh"

# write FILE LINE...
write() {
  mkdir -p "$(dirname "$1")"
  printf '%s\n' "${@:2}" >"$1"
}

# refuses MESSAGE COMMAND...
refuses() {
  if "${@:2}" 2>errors.txt; then return 1; fi
  grep -F -- "$1" errors.txt
}

# manual_block PAGE TEXT: prints the code block of docs/PAGE.md that holds TEXT.
manual_block() {
  awk -v text="$2" '/^```/ { if (inside && index(block, text)) { printf "%s", block; found = 1 }
                             inside = !inside; block = ""; next }
                    { block = block $0 "\n" }
                    END { exit !found }' "$ROOT/docs/$1.md"
}

suite=$2
# shellcheck source=/dev/null
source "$ROOT/test/make/$suite.sh"

if [[ $1 == --one ]]; then
  set -x
  set_up
  "$3"
  exit
fi

work=$(realpath -m "$1")
mkdir -p "$work"
# Not below WORK: its path may have a space, or be closed to other users.
folders=$(mktemp -d)
trap 'rm -rf "$folders"' EXIT
chmod a+rx "$folders"

for test in $(compgen -A function test_); do
  install --directory --mode=777 "$folders/$test"
  # A process of its own, since a condition would turn off "set -e" in a function.
  if env --chdir="$folders/$test" "$ROOT/test/make/run.sh" --one "$suite" "$test" \
    >"$work/$test.log" 2>&1; then
    echo "passed ${test#test_}"
  else
    tail "$work/$test.log" >&2
    echo "failed ${test#test_}"
  fi
done | tee "$work/results.txt"
! grep -q '^failed' "$work/results.txt"
