// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERSTACKBATCH_HPP
#define SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERSTACKBATCH_HPP

#include "heapsampler/stack/heapSamplerFrameCache.hpp"
#include "heapsampler/stack/heapSamplerNames.hpp"
#include "heapsampler/stack/heapSamplerStack.hpp"

namespace heapsampler {

// The stacks of the samples that wait in a lane. A stack passes through three stages here:
//
//   add()     takes the FrameInfos that its walk has left
//   expand()  turns those into frame ids
//   finish()  gives its StackDelta and its hash
//
// Only the first is done at the sample. The others are much quicker for many stacks at once than for one
// rare sample, whose code and data are not in the processor's cache.
class StackBatch {
  // A walk goes on until it has more frames than it may keep.
  static const size_t most_bytes_per_walk = (max_depth + 1) * sizeof(FrameInfo) + (max_depth + UINT8_MAX) * sizeof(uint32_t);

  // Ids are copied in chunks of this many, from the last, and the buffer has room for the excess.
  static const uint chunk = FrameTable::ids_margin;

  static const size_t buffer_bytes = 48 * K;
  static const size_t usable_bytes = buffer_bytes - most_bytes_per_walk - chunk * sizeof(uint32_t);

  FrameInfo* _infos_end;
  uint _id_count; // once all are expanded
  const uint _max_depth;
  const FrameInfo* _first_unexpanded;
  uint32_t* _expanded_ids;
  uint32_t* _finished_ids;

  //   | FrameInfos, in the order of the walks -> ... <- ids of the third stack | of the second | of the first |
  alignas(FrameInfo) char _buffer[buffer_bytes];
  uint64_t _hashes[max_depth + 2]; // [i] covers the outermost i frames of the last finished stack

  size_t used_bytes() const { return (size_t)((const char*)_infos_end - _buffer) + _id_count * sizeof(uint32_t); }

public:
  explicit StackBatch(uint depth) : _max_depth(depth) {
    _hashes[0] = 0;
    clear();
  }

  bool is_nearly_full() const { return used_bytes() > usable_bytes / 4 * 3; }
  bool is_full() const { return used_bytes() > usable_bytes; }

  // A walk begins with this, and its result is added.
  WalkResult nothing_found() const { return {_infos_end, 0, 0}; }
  void add(const WalkResult& found) {
    _infos_end = found.end;
    _id_count += found.added;
  }

  // After this, the stacks so far no longer need the cache.
  void expand(const FrameCache::Reader& cache) {
    uint32_t* ids = _expanded_ids;
    for (const FrameInfo* info = _first_unexpanded; info < _infos_end; info++) {
      if (info->is_cached_as(FrameInfo::Kind::single)) {
        *--ids = info->value();
        continue;
      }
      const uint32_t* from = cache.end_of_ids(*info);
      uint32_t* to = ids;
      ids -= info->count();
      do {
        memcpy(to -= chunk, from -= chunk, chunk * sizeof(uint32_t));
      } while (to > ids);
    }
    _expanded_ids = ids;
    _first_unexpanded = _infos_end;
  }

  // A stack's hash is the sum of these, which the processor can work out side by side.
  static uint64_t hash_of(uint32_t id, uint depth) { return Hash::finish((uint64_t)depth << 32 | id); }

  // Completes the next expanded stack's delta, which comes with the two counts that its walk found.
  // Returns the hash of the whole stack. One that is too deep gets Names::truncated as its root.
  uint64_t finish(StackDelta& delta) {
    uint32_t* const end = _finished_ids;
    _finished_ids -= delta.added;
    assert(_finished_ids >= _expanded_ids, "expand() comes first");
    if (delta.added > _max_depth) {
      assert(delta.shared == 0, "a truncated stack has a new root");
      delta.added = (uint16_t)(_max_depth + 1);
      *(end - delta.added) = Names::truncated;
    }
    uint depth = delta.shared;
    uint64_t hash = _hashes[depth];
    delta.added_frames = end - delta.added;
    for (const uint32_t* id = delta.added_frames; id < end; id++) {
      hash += hash_of(*id, depth);
      _hashes[++depth] = hash;
    }
    return hash;
  }

  // The next stack may still share frames with the last.
  void clear() {
    _first_unexpanded = _infos_end = (FrameInfo*)_buffer;
    _expanded_ids = _finished_ids = (uint32_t*)(_buffer + buffer_bytes);
    _id_count = 0;
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERSTACKBATCH_HPP
