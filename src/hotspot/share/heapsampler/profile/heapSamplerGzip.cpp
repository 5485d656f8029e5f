// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/profile/heapSamplerGzip.hpp"
#include "utilities/zipLibrary.hpp"

// Higher levels take several times as long to save a fifth of the size.
static const int level = 1;

bool HeapSampler::Gzip::prepare() {
  size_t out_size;
  size_t work_size;
  return ZipLibrary::init_params(1, &out_size, &work_size, level) == nullptr;
}

bool HeapSampler::Gzip::append(Buffer& out, const Buffer& piece) {
  size_t out_size;
  size_t work_size;
  if (piece.has_failed() || ZipLibrary::init_params(piece.length(), &out_size, &work_size, level) != nullptr) {
    return false;
  }
  Buffer work;
  char* const work_place = work.room(work_size);
  char* const out_place = out.room(out_size);
  if (work_place == nullptr || out_place == nullptr) {
    return false;
  }
  const char* problem = nullptr;
  out.advance(ZipLibrary::compress(const_cast<char*>(piece.text()), piece.length(), out_place, out_size,
                                   work_place, work_size, level, nullptr, &problem));
  return problem == nullptr;
}
