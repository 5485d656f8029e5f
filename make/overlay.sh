#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: overlay.sh SOURCE TREE
# Makes TREE equal to the pristine folder SOURCE with our files laid over it. Only a file whose
# content differs is written, so OpenJDK's make rebuilds no more than it must.

source "$(dirname "$0")/common.sh"

source=$1
tree=$2

make_scratch
"$SCRIPTS/stage.sh" "$source" "$SCRATCH/stage"

# Where both folders have a file, rsync takes the first. Times are not copied: a restored file
# must look new to make. OpenJDK's own gtests are left out, since compiling their hundreds
# of files would slow every first fastdebug build.
mkdir -p "$tree"
rsync --recursive --links --checksum --delete --exclude=/build --exclude=/.git \
  --include=/test/hotspot/gtest/heapsampler/ --filter='hide /test/hotspot/gtest/*/' \
  "$SCRATCH/stage/" "$source/" "$tree/"
