// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERCALLSITES_HPP
#define SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERCALLSITES_HPP

#include "heapsampler/sampling/heapSamplerFrameCache.hpp"
#include "heapsampler/tables/heapSamplerNames.hpp"

// Tells the fast walk what a return address or a bytecode pointer on the current thread's stack
// stands for. Each is decoded on first sight, and kept in the lane's FrameCache. An entry is valid
// until the next look-up.
class HeapSampler::CallSites {
  using Entry = FrameCache::Entry;
  using Kind = FrameCache::Kind;

  Names& _names;
  FrameCache& _cache;
  Entry _uncached;
  bool _gave_uncached;

  const Entry& decode(address pc);
  const Entry& decode(Method* method, address bcp, uint64_t key);
  const Entry& remember(Entry entry, const uint32_t* ids);
  void prefetch_return_addresses(const intptr_t* top, const intptr_t* end) const;

public:
  CallSites(Names& names, FrameCache& cache) : _names(names), _cache(cache), _uncached(), _gave_uncached(false) {}

  // Prepares for the look-ups of the compiled frames in this part of the stack.
  void prefetch(const intptr_t* top, const intptr_t* end) const {
    if (_cache.is_large()) {
      prefetch_return_addresses(top, end);
    }
  }

  // For any return address outside the interpreter.
  const Entry& at(address pc) {
    const Entry* const entry = _cache.find((uint64_t)pc);
    return entry != nullptr ? *entry : decode(pc);
  }

  // A native method may have no bytecode pointer.
  const Entry& at(Method* method, address bcp) {
    const uint64_t key = bcp != nullptr ? (uint64_t)bcp : FrameCache::method_key(method);
    const Entry* const entry = _cache.find(key);
    return entry != nullptr ? *entry : decode(method, bcp, key);
  }

  const uint32_t* pooled_ids(const Entry& entry) const { return _cache.pooled_ids(entry); }

  // Whether an answer since the last call lacked memory, and so may be better next time.
  bool has_fallen_short() {
    const bool result = _gave_uncached;
    _gave_uncached = false;
    return result;
  }
};

#endif // SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERCALLSITES_HPP
