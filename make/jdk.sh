#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: jdk.sh release|vm|debug|stock
# Builds one flavour of the JDK, without the tools, and prints its folder.
#   release  build/jdk: OpenJDK's whole image, with the sampler
#   vm       build/jdk: the same, but quicker, since only HotSpot is built anew (jmods/ stays old)
#   debug    build/jdk-debug: the release image with a fastdebug HotSpot; also build/gtest
#   stock    in the cache: the release image with a HotSpot that has no sampler

source "$(dirname "$0")/common.sh"

# build TOP CONFIGURATION DEBUG-LEVEL TARGET [CONFIGURE-ARGUMENT]...
build() {
  [[ -d $tree/build/$2 ]] || say "The first $2 build takes about 20 minutes on two cores"
  "$SCRIPTS/configure.sh" "$1" "$tree/build/$2" "$3" "${@:5}"
  "$SCRIPTS/openjdk-make.sh" "$1" "$tree/build/$2" "$4"
}

# publish IMAGE FOLDER: by renames at the end, so that JVMs running from FOLDER go on unharmed.
publish() {
  mkdir -p "$2"
  rsync --archive --modify-window=-1 --delay-updates --delete-after \
    --exclude=/bin/heapsampler --exclude=/lib/heapsampler --exclude=jssecacerts "$1/" "$2/"
  # TLS trusts this store where the link leads to a file, and the JDK's own roots elsewhere.
  ln -sfn /etc/ssl/certs/java/cacerts "$2/lib/security/jssecacerts"
}

# publish_with_vm_of CONFIGURATION FOLDER
publish_with_vm_of() {
  "$SCRIPTS/swap-vm.sh" "$image" "$tree/build/$1" "$tree/build/$1/images/swapped"
  publish "$tree/build/$1/images/swapped" "$2"
}

"$SCRIPTS/packages.sh" rsync:rsync patch:patch
source=$("$SCRIPTS/source.sh" --say-if-untested)
tree=$(tree_of "$source")
image=$tree/build/release/images/jdk
stock=$tree/build/stock-jdk

if [[ $1 == stock && -d $stock ]]; then
  echo "$stock"
  exit
fi

lock "$CACHE/locks/$(basename "$tree")"
"$SCRIPTS/overlay.sh" "$source" "$tree"
if [[ $1 == release || ! -f $image/lib/server/classes.jsa ]]; then
  build "$tree" release release jdk-image
fi

case $1 in
  release)
    folder=$BUILD/jdk
    publish "$image" "$folder"
    cp "$tree/build/release/hotspot/variant-server/gensrc/jvmtifiles/jvmti.html" "$BUILD/"
    ;;
  vm)
    folder=$BUILD/jdk
    build "$tree" release release hotspot
    publish_with_vm_of release "$folder"
    ;;
  debug)
    folder=$BUILD/jdk-debug
    gtest=$("$SCRIPTS/gtest-source.sh")
    build "$tree" fastdebug fastdebug hotspot "--with-gtest=$gtest"
    publish_with_vm_of fastdebug "$folder"
    rsync --archive --modify-window=-1 \
      "$tree"/build/fastdebug/hotspot/variant-server/libjvm/gtest/{gtestLauncher,libjvm.so} "$BUILD/gtest/"
    ;;
  stock)
    folder=$stock
    build "$source" stock release hotspot
    publish_with_vm_of stock "$stock.partial"
    mv "$stock.partial" "$stock"
    ;;
  *) fail "There is no flavour of the JDK called $1." ;;
esac
echo "$folder"
