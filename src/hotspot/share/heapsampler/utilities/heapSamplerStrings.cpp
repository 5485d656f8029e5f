// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/utilities/heapSamplerHash.hpp"
#include "heapsampler/utilities/heapSamplerStrings.hpp"

namespace heapsampler {

Strings::~Strings() {
  while (_chunk != nullptr) {
    Chunk* const previous = _chunk->previous;
    _memory.free(_chunk, _chunk->size);
    _chunk = previous;
  }
}

const char* Strings::copy(const char* text, size_t length) {
  if (_chunk == nullptr || _chunk_used + length + 1 > _chunk->size) {
    const size_t size = MAX2(8 * K, sizeof(Chunk) + length + 1);
    Chunk* const chunk = (Chunk*)_memory.allocate(size);
    if (chunk == nullptr) {
      return nullptr;
    }
    *chunk = {_chunk, size};
    _chunk = chunk;
    _chunk_used = sizeof(Chunk);
  }
  char* const place = (char*)_chunk + _chunk_used;
  _chunk_used += length + 1;
  memcpy(place, text, length);
  place[length] = '\0';
  return place;
}

uint32_t Strings::add(const char* text, size_t length) {
  const char* const stored = copy(text, length);
  return stored != nullptr && _strings.append(stored) ? _strings.length() - 1 : Index::none;
}

uint32_t Strings::intern(const char* text, size_t length) {
  const uint64_t hash = Hash::of_bytes(text, length);
  const uint32_t known = _index.find(hash, [&](uint32_t id) {
    return strncmp(_strings[id], text, length) == 0 && _strings[id][length] == '\0';
  });
  if (known != Index::none) {
    return known;
  }
  const char* const stored = copy(text, length);
  return stored == nullptr ? Index::none : _index.add(hash, _strings, stored);
}

} // namespace heapsampler
