#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: tools.sh JDK
# Builds the Java tools, if they have changed, and installs them in the folder JDK.

source "$(dirname "$0")/common.sh"

jdk=$(realpath "$1")
built=$BUILD/tools

fingerprint() {
  find "$ROOT/tools" \( -name target -o -name node_modules \) -prune -o -type f \
    -exec sha256sum {} + | sort
}

build() {
  say "Building the tools"
  "$SCRIPTS/packages.sh" maven:mvn npm:npm
  rm -rf "$built" "$built.partial"
  mkdir -p "$built.partial"/{bin,lib}
  fingerprint >"$built.partial/fingerprint"
  JAVA_HOME=$jdk logged tools mvn --batch-mode --file "$ROOT/tools/pom.xml" \
    -Dquick -Dmaven.test.skip=true package
  install --mode=755 "$ROOT/tools/cli/src/main/sh/heapsampler" "$built.partial/bin/"
  cp "$ROOT/tools/cli/target/heapsampler.jar" "$built.partial/lib/"
  for module in api agent jmh junit; do
    cp "$ROOT/tools/$module/target/heapsampler-$module.jar" "$built.partial/lib/"
  done
  mv "$built.partial" "$built"
}

"$SCRIPTS/packages.sh" rsync:rsync
lock "$BUILD/tools.lock"
cmp --silent <(fingerprint) "$built/fingerprint" || build
rsync --archive "$built/lib/" "$jdk/lib/heapsampler/"
rsync --archive "$built/bin/" "$jdk/bin/"

archive=$jdk/lib/heapsampler/heapsampler.jsa
if [[ $jdk/lib/server/classes.jsa -nt $archive || $built -nt $archive ]]; then
  logged startup-archive "$jdk/bin/heapsampler" --make-startup-archive
fi
