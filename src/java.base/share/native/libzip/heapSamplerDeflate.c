// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

/*
 * Lets the heap sampler in HotSpot write one gzip member piece by piece. libzip's other entry points
 * need either the whole input at once or a Java thread, and zlib's own are not exported.
 */

#include <stdlib.h>
#include <zlib.h>

#include "jni.h"

/* NULL if there is no memory. */
JNIEXPORT void* HeapSampler_DeflateBegin(int level) {
  const int largest_window_with_gzip_wrapper = MAX_WBITS + 16;
  const int default_memory_level = 8;
  z_stream* stream = calloc(1, sizeof(z_stream));
  if (stream != NULL && deflateInit2(stream, level, Z_DEFLATED, largest_window_with_gzip_wrapper,
                                     default_memory_level, Z_DEFAULT_STRATEGY) != Z_OK) {
    free(stream);
    stream = NULL;
  }
  return stream;
}

/* Calls write(context, bytes, count) for the compressed bytes that are ready. */
JNIEXPORT void HeapSampler_Deflate(void* opaque, const char* piece, unsigned length, int is_last,
                                   void (*write)(void*, const char*, size_t), void* context) {
  z_stream* const stream = opaque;
  char out[4096];
  stream->next_in = (Bytef*)piece;
  stream->avail_in = length;
  /* With a valid stream deflate() cannot fail, and it has more to give for as long as it fills the buffer. */
  do {
    stream->next_out = (Bytef*)out;
    stream->avail_out = sizeof(out);
    deflate(stream, is_last ? Z_FINISH : Z_NO_FLUSH);
    write(context, out, sizeof(out) - stream->avail_out);
  } while (stream->avail_out == 0);
}

JNIEXPORT void HeapSampler_DeflateEnd(void* stream) {
  deflateEnd(stream);
  free(stream);
}
