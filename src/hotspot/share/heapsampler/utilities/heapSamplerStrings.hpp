// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERSTRINGS_HPP
#define SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERSTRINGS_HPP

#include "heapsampler/utilities/heapSamplerBlocks.hpp"
#include "heapsampler/utilities/heapSamplerIndex.hpp"

namespace heapsampler {

// Stores strings. Ids count up from 0, and a string never moves.
class Strings {
  struct Chunk {
    Chunk* previous;
    size_t size;
  };

  Memory& _memory;
  Blocks<const char*> _strings;
  Index _index;
  Chunk* _chunk;
  size_t _chunk_used;

  const char* copy(const char* text, size_t length);

public:
  explicit Strings(Memory& memory) : _memory(memory), _strings(memory), _index(memory), _chunk(nullptr), _chunk_used(0) {}
  ~Strings();

  // These give Index::none if there is no memory. The text must hold no zero byte.
  uint32_t add(const char* text, size_t length);
  uint32_t add(const char* text) { return add(text, strlen(text)); }
  // Slower, but equal texts get the same id.
  uint32_t intern(const char* text, size_t length);
  uint32_t intern(const char* text) { return intern(text, strlen(text)); }

  uint32_t count() const { return _strings.length(); }
  const char* operator[](uint32_t id) const { return _strings[id]; }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERSTRINGS_HPP
