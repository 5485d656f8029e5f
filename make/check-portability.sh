#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: check-portability.sh [minimal|reduced|aarch64]...
# Checks the files that we add or change in configurations that we do not build. OpenJDK's configure
# and make give the compiler's flags, with warnings as errors and no precompiled header. Only syntax
# and types are checked: no code is generated, linked or run.

source "$(dirname "$0")/common.sh"

(($# > 0)) || set -- minimal reduced aarch64

# configure NAME DEBUG-LEVEL ARGUMENT...
configure() {
  "$SCRIPTS/configure.sh" "$tree" "$tree/build/$1" "${@:2}" \
    --disable-precompiled-headers --enable-warnings-as-errors
}

configure_minimal() {
  configure minimal release --with-jvm-variants=minimal
}

configure_reduced() {
  configure reduced fastdebug --disable-jvm-feature-{zgc,shenandoahgc,jfr}
}

# HotSpot needs none of the desktop libraries, so these options only keep configure from seeking them.
configure_aarch64() {
  "$SCRIPTS/packages.sh" g++-aarch64-linux-gnu:aarch64-linux-gnu-g++
  configure aarch64 fastdebug --openjdk-target=aarch64-linux-gnu --enable-headless-only \
    "--with-build-jdk=$("$SCRIPTS/boot-jdk.sh")" --with-{alsa,cups,fontconfig}=/usr \
    --with-{zlib,libjpeg,giflib,libpng,lcms,harfbuzz,freetype}=bundled
}

# check_file OUTPUT FILE: silent if this configuration leaves FILE out.
check_file() {
  local entries=("$1"/make-support/compile-commands/*_objs_"$(basename "$2" .cpp)".o.json)
  [[ -f ${entries[0]} ]] || return 0
  local command
  if command=$(sed 's/,$//' "${entries[0]}" | jq --raw-output --exit-status .command) &&
    bash -c "$command -fsyntax-only" >&2; then
    echo "passed ${1##*/}: $2"
  else
    echo "failed ${1##*/}: $2"
  fi
}
export -f check_file

"$SCRIPTS/packages.sh" rsync:rsync patch:patch jq:jq
source=$("$SCRIPTS/source.sh")
tree=$(tree_of "$source")-portability # A tree of its own, so that the main build need not wait.
lock "$CACHE/locks/$(basename "$tree")"
"$SCRIPTS/overlay.sh" "$source" "$tree"
make_scratch
"$SCRIPTS/stage.sh" "$source" "$SCRATCH/stage"

for name in "$@"; do
  declare -F "configure_$name" >/dev/null || fail "There is no configuration called $name."
  "configure_$name"
  # compile-commands-hotspot would also generate the sources of the desktop module.
  variant=$(sed -n 's/^JVM_VARIANT_MAIN := //p' "$tree/build/$name/spec.gmk")
  for target in hotspot-gensrc java.base-copy "hotspot-$variant-libs-compile-commands-only"; do
    "$SCRIPTS/openjdk-make.sh" "$tree" "$tree/build/$name" "$target"
  done
  say "Checking our files ($name)"
  # shellcheck disable=SC2016 # The inner shell expands its arguments.
  (cd "$SCRATCH/stage" && find src -name '*.cpp') |
    xargs --max-args=1 --max-procs="$(nproc)" bash -c 'check_file "$@"' - "$tree/build/$name" \
      >>"$SCRATCH/results.txt"
done
report_results "$SCRATCH/results.txt"
