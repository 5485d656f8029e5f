// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERFRAMEDECODER_HPP
#define SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERFRAMEDECODER_HPP

#include "heapsampler/stack/heapSamplerFrameCache.hpp"
#include "heapsampler/stack/heapSamplerNames.hpp"
#include "utilities/align.hpp"

namespace heapsampler {

// Tells the fast walk what a return address or a bytecode pointer on the current thread's stack
// stands for. Each is decoded on first sight, while its code is on the stack and so cannot be freed,
// and is kept in the FrameCache.
class FrameDecoder {
  using Kind = FrameInfo::Kind;

  uint32_t _ids[UINT8_MAX]; // of the last frame to be decoded, outermost first
  Names& _names;
  FrameCache::Reader& _cache;
  const uintptr_t _code_start;
  const uintptr_t _code_size;

  FrameInfo decode(address pc);
  FrameInfo decode(Method* method, address bcp, uint64_t key);
  FrameInfo remember(uint64_t key, const void* owner, FrameInfo info);

public:
  FrameDecoder(Names& names, FrameCache::Reader& cache);

  // A look-up must end before the next return address can be found, and when samples are rare, most wait
  // for memory. So whatever looks like one in this part of the stack is prefetched, and the waits overlap.
  void prefetch(const intptr_t* top, const intptr_t* end) const {
    const FrameTable::View table = known();
    if (table.is_large()) {
      const ptrdiff_t most_words = 1024;
      end = top + MIN2(end - top, most_words);
      // The stack is aligned to two words at each call, so only every other word can be one.
      for (const intptr_t* word = align_down(top, 2 * wordSize) + 1; word < end; word += 2) {
        // Any other word stands in for key 0, which takes no branch.
        table.prefetch((uintptr_t)*word & (0 - (uintptr_t)((uintptr_t)*word - _code_start < _code_size)));
      }
    }
  }

  // Has the return addresses that are known so far.
  FrameTable::View known() const { return _cache.view(); }

  // For any return address outside the interpreter.
  FrameInfo at(address pc) {
    const FrameInfo info = known().find((uint64_t)pc);
    return info.exists() ? info : decode(pc);
  }

  // A native method may have no bytecode pointer.
  FrameInfo at(Method* method, address bcp) {
    const uint64_t key = bcp != nullptr ? (uint64_t)bcp : FrameCache::method_key(method);
    const FrameInfo info = known().find(key);
    return info.exists() ? info : decode(method, bcp, key);
  }

  // Outermost first. For lack of memory, some may be Names::other.
  const uint32_t* uncached_ids() const { return _ids; }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERFRAMEDECODER_HPP
