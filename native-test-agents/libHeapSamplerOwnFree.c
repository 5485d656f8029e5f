// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

// Exports a function named free, as a library with an allocator linked into it may. Nothing calls it.

#include "jni.h"

JNIEXPORT void free(void* block) { (void)block; }
