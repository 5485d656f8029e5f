#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: swap-vm.sh IMAGE OUTPUT COPY
# Makes COPY a copy of the JDK in IMAGE with the HotSpot from OpenJDK's build folder OUTPUT.
# That saves building the class libraries again for each kind of VM.

source "$(dirname "$0")/common.sh"

image=$1
output=$2
copy=$3

vm=$output/support/modules_libs/java.base/server/libjvm.so
[[ $vm -nt $copy || $image/lib/modules -nt $copy ]] || exit 0

# The copy shares its files with the image, so they are replaced and never written to.
partial=$copy.partial
rm -rf "$copy" "$partial"
mkdir -p "$(dirname "$copy")"
cp --archive --link "$image" "$partial"
cp --remove-destination "$vm" "$partial/lib/server/"
cp --remove-destination --preserve=timestamps \
  "$output/hotspot/variant-server/gensrc/jvmtifiles/jvmti.h" "$partial/include/"

# A class data archive is good only for the VM that made it. The flags are make/Images.gmk's.
for archive in "$partial"/lib/server/classes*.jsa; do
  flags=(-Xms128m -Xmx128m -XX:+UseG1GC)
  [[ ${archive##*/} != *_nocoops* ]] || flags+=(-XX:-UseCompressedOops)
  [[ ${archive##*/} != *_coh* ]] || flags+=(-XX:+UseCompactObjectHeaders)
  rm -f "$archive"
  logged class-data "$partial/bin/java" -Xshare:dump "-XX:SharedArchiveFile=$archive" "${flags[@]}"
done
touch "$partial"
mv "$partial" "$copy"
