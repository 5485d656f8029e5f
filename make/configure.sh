#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: configure.sh TOP OUTPUT DEBUG-LEVEL [CONFIGURE-ARGUMENT]...
# Runs OpenJDK's configure for the source in TOP and the build folder OUTPUT, unless it has
# already run there with the same arguments.

source "$(dirname "$0")/common.sh"

top=$1
output=$2
debug_level=$3
shift 3

[[ $top$output != *[[:space:]]* ]] ||
  fail "OpenJDK cannot be built in a path with a space: $output. Set HEAPSAMPLER_CACHE to another."

# recorded VARIABLE: its value in OpenJDK's record of the last configure.
recorded() {
  sed -n "s/^$1 := //p" "$output/spec.gmk" 2>/dev/null || true
}

"$SCRIPTS/packages.sh" gcc:gcc g++:g++ autoconf:autoconf zip:zip unzip:unzip file:file \
  lib{asound2,cups2,fontconfig,freetype,x11,xext,xrender,xrandr,xtst,xt}-dev

# Debian's tarball leaves out the libraries that OpenJDK bundles.
libraries=()
if [[ ! -d $top/src/java.base/share/native/libzip/zlib ]]; then
  "$SCRIPTS/packages.sh" zlib1g-dev lib{jpeg,gif,png,lcms2,harfbuzz,pcsclite}-dev
  libraries=(--with-{zlib,libjpeg,giflib,libpng,lcms,harfbuzz,freetype}"=system")
fi

# Another boot JDK would rebuild everything, so the one from last time comes first.
boot_jdk=$("$SCRIPTS/boot-jdk.sh" "$(recorded CONFIGURE_COMMAND_LINE |
  sed -nE 's/.*--with-boot-jdk=([^ ]+).*/\1/p')")

name=$(basename "$output")
arguments=("--with-conf-name=$name" "--with-debug-level=$debug_level" "--with-boot-jdk=$boot_jdk"
  --with-native-debug-symbols=none "${libraries[@]}" --disable-warnings-as-errors
  --with-version-pre= --with-version-opt=heapsampler
  "--with-vendor-version-string=heapsampler-$VERSION" "$@")
[[ $(recorded CONFIGURE_COMMAND_LINE) != "${arguments[*]}" ]] || exit 0

say "Configuring OpenJDK ($name)"
# configure refuses a folder that an interrupted run left without a spec.gmk.
[[ -f $output/spec.gmk ]] || rm -rf "$output"
mkdir -p "$output"
cd "$output"
logged "configure-$name" bash "$top/configure" "${arguments[@]}"
