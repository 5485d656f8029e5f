// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

// The second of the chain. Its constructor must run after that of the last.

#include <stdlib.h>

#include "jni.h"

// It is weak because OpenJDK's own build links no test library to another.
__attribute__((weak)) JNIEXPORT jlong heapsampler_chain_end_is_ready(void);

static jlong began_in_order;

__attribute__((constructor)) static void begin(void) {
  began_in_order = heapsampler_chain_end_is_ready != NULL && heapsampler_chain_end_is_ready();
}

JNIEXPORT jlong heapsampler_chain_began_in_order(void) { return began_in_order; }

JNIEXPORT void* heapsampler_chain_allocate(size_t size) { return malloc(size); }
