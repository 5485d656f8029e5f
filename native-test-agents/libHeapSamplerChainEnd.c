// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

// The last of the chain. Its constructor has a library that was loaded earlier look up a symbol.

#include "jni.h"

// It is weak because OpenJDK's own build links no test library to another.
__attribute__((weak)) JNIEXPORT jboolean heapsampler_look_up_any_symbol(void);

static jlong is_ready;

__attribute__((constructor)) static void begin(void) {
  is_ready = heapsampler_look_up_any_symbol != NULL && heapsampler_look_up_any_symbol();
}

JNIEXPORT jlong heapsampler_chain_end_is_ready(void) { return is_ready; }
