// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

// The first of three libraries that need one another, for Chain.java. It frees through a lazy slot.

#include <stdlib.h>

#include "jni.h"

JNIEXPORT void heapsampler_chain_free(void* block) { free(block); }
