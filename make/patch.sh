#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Writes the sampler, its hooks and its tests as one patch for "git apply", and prints its path.

source "$(dirname "$0")/common.sh"

"$SCRIPTS/packages.sh" git:git patch:patch rsync:rsync
source=$("$SCRIPTS/source.sh" --say-if-untested)
make_scratch
"$SCRIPTS/stage.sh" "$source" "$SCRATCH/b"

cd "$SCRATCH"
mkdir a
(cd b && find . -type f) | rsync --archive --files-from=- --ignore-missing-args "$source/" a/

# The user's git settings must not shape the patch. Status 1 means that there are differences.
difference() {
  GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 git -c core.fileMode=false diff --no-index \
    --no-renames --no-prefix "$@" a b || (($? == 1))
}

patch=$BUILD/dist/heapsampler-$VERSION.patch
mkdir -p "$BUILD/dist"
difference --binary | sed -E 's|^diff --git b/|diff --git a/|' >"$patch.partial"
mv "$patch.partial" "$patch"
say "The hooks in OpenJDK's own files:$(difference --shortstat --diff-filter=M)"
echo "$patch"
