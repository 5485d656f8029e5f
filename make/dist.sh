#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Packs build/jdk as a tarball with one top folder, beside its checksum, and prints its path.

source "$(dirname "$0")/common.sh"

# release KEY: its value in the JDK's release file.
release() {
  sed -nE "s/^$1=\"(.*)\"/\1/p" "$BUILD/jdk/release"
}

name=heapsampler-$VERSION-jdk-$(release JAVA_VERSION)-linux-$(release OS_ARCH)
make_scratch
rsync --archive --chmod=a+rX,go-w --exclude=/demo "$BUILD/jdk/" "$SCRATCH/$name/"
install -D --mode=644 "$ROOT/LICENSE" "$SCRATCH/$name/legal/heapsampler/LICENSE"

say "Packing $name"
cd "$SCRATCH"
tar --create --gzip --sort=name --owner=0 --group=0 --numeric-owner --file "$name.tar.gz" "$name"
sha256sum "$name.tar.gz" >"$name.tar.gz.sha256"
mkdir -p "$BUILD/dist"
rm -f "$BUILD"/dist/heapsampler-*.tar.gz{,.sha256} # Else that pattern would match older versions too.
mv "$name.tar.gz" "$name.tar.gz.sha256" "$BUILD/dist/"
echo "$BUILD/dist/$name.tar.gz"
