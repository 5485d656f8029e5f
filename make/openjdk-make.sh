#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: openjdk-make.sh TOP OUTPUT TARGET
# Runs OpenJDK's make for TARGET, unless nothing has changed since it last succeeded, and shows
# progress. The caller holds the tree's lock.

source "$(dirname "$0")/common.sh"

top=$1
output=$2
target=$3

name=$(basename "$output")
log=$BUILD/logs/make-$name.log
started=$output/heapsampler.started
finished=$output/heapsampler-$target.finished

is_up_to_date() {
  [[ -f $finished && ! -f $started &&
    -z $(find "$top/src" "$top/make" "$output/spec.gmk" -newer "$finished" -print -quit) ]]
}

# A build that is killed outright can leave cut-off files, which make would take for finished.
# They are among the last that it wrote.
discard_last_outputs() {
  find "$output" -type f -newer "$started" \
    \( -name '*.o' -o -name '*.so' -o -name '*.gch' -o -name '*.jmod' -o -name '*.jsa' \) \
    -printf '%T@ %p\n' | sort --numeric-sort | tail -n "$(nproc)" | cut -d' ' -f2- | xargs rm -f
}

# Reads make's output, which falls silent for most of a cold build, until it ends.
show_progress() {
  local line last='' status due=$((SECONDS + 30))
  while true; do
    status=0
    read -r -t 5 line || status=$?
    ((status != 1)) || return 0
    ((status != 0)) || last=$line
    if ((SECONDS >= due)); then
      due=$((SECONDS + 30))
      printf '    %2d:%02d  %4d native files compiled  %.70s\n' $((SECONDS / 60)) $((SECONDS % 60)) \
        "$(find "$output" -name '*.o' -newer "$started" 2>/dev/null | wc -l)" "$last" >&2
    fi
  done
}

refuse_warnings_in() {
  ! grep -qs 'warning:' "$1" || fail_with_log "The sampler must compile without warnings" "$1"
}

# OpenJDK's own files may warn under a newer compiler; ours may not. Each object's log stays until
# it is compiled again.
refuse_our_warnings() {
  local file
  for file in "$top"/src/hotspot/share/heapsampler/*/*.cpp; do
    refuse_warnings_in "$output/hotspot/variant-server/libjvm/objs/$(basename "$file" .cpp).o.log"
  done
  for file in "$top"/test/hotspot/gtest/heapsampler/*.cpp; do
    refuse_warnings_in "$output/hotspot/variant-server/libjvm/gtest/objs/$(basename "$file" .cpp).o.log"
  done
  refuse_warnings_in "$output/support/native/java.base/libzip/heapSamplerDeflate.o.log"
}

if is_up_to_date; then
  refuse_our_warnings
  exit
fi
[[ ! -f $started ]] || discard_last_outputs

say "Building OpenJDK ($name, $target)"
mkdir -p "$BUILD/logs"
rm -f "$finished"
touch "$started"
cd "$top"
# Debian's tarball has no PC/SC headers, and configure has no option for the system's.
if ! CPATH=/usr/include/PCSC make "SPEC=$output/spec.gmk" CONF_CHECK=auto "$target" 2>&1 |
  tee "$log" | show_progress; then
  rm "$started"
  grep -E -m 20 'error[: ]|undefined reference' "$log" >&2 || tail -n 20 "$log" >&2
  fail "OpenJDK's build failed. The whole log is $log"
fi
mv "$started" "$finished"
refuse_our_warnings
