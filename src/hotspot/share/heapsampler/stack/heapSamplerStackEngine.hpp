// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERSTACKENGINE_HPP
#define SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERSTACKENGINE_HPP

#include "heapsampler/stack/heapSamplerFrameCache.hpp"
#include "heapsampler/stack/heapSamplerNames.hpp"
#include "heapsampler/stack/heapSamplerStack.hpp"

class CodeBlob;

namespace heapsampler {

// What all the Walkers of one recording share: the names of its frames, and the cache that leads to them.
class StackEngine {
  FrameCache _cache;
  Names _names;
  const uint _depth;

public:
  // `depth` is the most Java frames that a stack keeps.
  StackEngine(Memory& table_memory, uint depth) : _names(table_memory), _depth(depth) {
    assert(depth <= max_depth, "too deep: %u", depth);
  }

  FrameCache& cache() { return _cache; }
  Names& names() { return _names; }
  uint depth() const { return _depth; }

  // These must come before the addresses can be reused. Whatever else is known stays so.

  void code_freed(const CodeBlob* code) { _cache.remove_entries_of(code); }

  void method_freed(const Method* method) {
    _names.forget(method);
    _cache.remove_entries_of(method);
  }

  void classes_unloaded() { _names.forget_unloaded(_cache); }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERSTACKENGINE_HPP
