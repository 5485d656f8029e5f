#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: debian-jdk.sh FOLDER
# Unpacks Debian 13's JDK 25 as FOLDER, for an older Debian that has none. That JDK needs Debian
# 13's C and C++ libraries, so it gets copies of its own and the system's stay as they are.

source "$(dirname "$0")/common.sh"

folder=$1

say "Downloading a JDK 25 to build with"
make_scratch
"$SCRIPTS/debian-fetch.sh" "$SCRATCH" download openjdk-25-{jre,jdk}-headless \
  libc6 libstdc++6 libgcc-s1 zlib1g
"$SCRIPTS/packages.sh" patchelf:patchelf
cd "$SCRATCH"
for package in *.deb; do
  dpkg --extract "$package" root
done
mv root/usr/lib/jvm/java-25-openjdk-* jdk
mv root/usr/lib/*-linux-gnu jdk/system

# The packages keep the JDK's settings in /etc and link to them.
find jdk -type l -lname '/etc/java-25-openjdk/*' -print0 | while read -rd '' link; do
  cp --remove-destination "root$(readlink "$link")" "$link"
done

# An RPATH, unlike a RUNPATH, also holds for the libraries that a program loads.
loader=$(basename "$(patchelf --print-interpreter jdk/bin/java)")
for program in jdk/bin/* jdk/lib/jspawnhelper; do
  patchelf --set-interpreter "$folder/system/$loader" "$program"
  patchelf --force-rpath --set-rpath "$folder/lib:$folder/system" "$program"
done

rm -rf "$folder"
mv jdk "$folder"
# Installing the packages would have made this archive, without which each JVM starts slowly.
logged boot-jdk "$folder/bin/java" -Xshare:dump
