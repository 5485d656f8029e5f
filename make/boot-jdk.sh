#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: boot-jdk.sh [PREFERRED-FOLDER]
# Prints the folder of a JDK 25 to build with, and installs one if there is none.

source "$(dirname "$0")/common.sh"

unpacked=$CACHE/boot-jdk

# Our own image is no candidate: the build replaces it. Nor is any other with the sampler, since
# the tests take this JDK for a stock one.
print_first_jdk_25() {
  local folder javac
  javac=$(realpath "$(command -v javac)" 2>/dev/null) || true
  for folder in "$@" "${JAVA_HOME:-}" "${javac%/bin/javac}" /usr/lib/jvm/* /opt/* \
    "$HOME"/.sdkman/candidates/java/* "$HOME"/.jdks/* "$unpacked"; do
    if grep -qsE '^JAVA_VERSION="25[."]' "$folder/release" && [[ -x $folder/bin/javac ]] &&
      ! grep -qs can_sample_heap "$folder/include/jvmti.h"; then
      echo "$folder"
      return
    fi
  done
  return 1
}

print_first_jdk_25 "$@" && exit

lock "$CACHE/locks/boot-jdk"
print_first_jdk_25 && exit # Another build may have installed it meanwhile.
if apt-cache show openjdk-25-jdk-headless &>/dev/null; then
  "$SCRIPTS/packages.sh" openjdk-25-jdk-headless
else
  "$SCRIPTS/debian-jdk.sh" "$unpacked" || true
fi
print_first_jdk_25 ||
  fail "OpenJDK needs a JDK 25 to build with. Unpack one from any vendor and set JAVA_HOME to it."
