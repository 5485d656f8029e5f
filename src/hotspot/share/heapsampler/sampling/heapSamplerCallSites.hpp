// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERCALLSITES_HPP
#define SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERCALLSITES_HPP

#include "heapsampler/sampling/heapSamplerFrameCache.hpp"
#include "heapsampler/tables/heapSamplerNames.hpp"
#include "utilities/align.hpp"

// Tells the fast walk what a return address or a bytecode pointer on the current thread's stack
// stands for. Each is decoded on first sight, and kept in the lane's FrameCache.
class HeapSampler::CallSites {
  using Kind = Step::Kind;

  uint32_t _ids[UINT8_MAX]; // the last to be decoded
  Names& _names;
  FrameCache& _cache;
  const uintptr_t _code_start;
  const uintptr_t _code_size;

  Step decode(address pc);
  Step decode(Method* method, address bcp, uint64_t key);
  Step remember(uint64_t key, Step step);

public:
  CallSites(Names& names, FrameCache& cache);

  // A look-up must end before the next return address can be found, and when samples are rare, most wait
  // for memory. So whatever looks like one in this part of the stack is prefetched, and the waits overlap.
  void prefetch(const intptr_t* top, const intptr_t* end) const {
    if (_cache.is_large()) {
      const ptrdiff_t most_words = 1024;
      const FrameCache::Table table = _cache.table();
      end = top + MIN2(end - top, most_words);
      // The stack is aligned to two words at each call, so only every other word can be one.
      for (const intptr_t* word = align_down(top, 2 * wordSize) + 1; word < end; word += 2) {
        // Any other word stands in for key 0, which takes no branch.
        table.prefetch((uintptr_t)*word & (0 - (uintptr_t)((uintptr_t)*word - _code_start < _code_size)));
      }
    }
  }

  // Has the return addresses that are known so far.
  FrameCache::Table table() const { return _cache.table(); }

  // For any return address outside the interpreter.
  Step at(address pc) {
    const Step step = table().find((uint64_t)pc);
    return step.bits() != 0 ? step : decode(pc);
  }

  // A native method may have no bytecode pointer.
  Step at(Method* method, address bcp) {
    const uint64_t key = bcp != nullptr ? (uint64_t)bcp : FrameCache::method_key(method);
    const Step step = table().find(key);
    return step.bits() != 0 ? step : decode(method, bcp, key);
  }

  // Innermost first. For lack of memory, some may be Names::other.
  const uint32_t* uncached_ids() const { return _ids; }
};

#endif // SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERCALLSITES_HPP
