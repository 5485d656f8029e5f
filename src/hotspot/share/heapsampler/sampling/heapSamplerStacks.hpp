// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERSTACKS_HPP
#define SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERSTACKS_HPP

#include "heapsampler/sampling/heapSamplerFrameCache.hpp"
#include "heapsampler/tables/heapSamplerNames.hpp"
#include "heapsampler/tables/heapSamplerSites.hpp"

// The stacks of the samples in a lane, each as a change to the one before. A walk leaves only
// its steps here. They become frame ids and hashes for many samples at once, which is much
// quicker than for one rare sample, whose code and data are not in the processor's cache.
class HeapSampler::Stacks {
  // A walk goes on until it has more frames than it may keep.
  static const size_t most_bytes_per_walk = (max_depth + 1) * sizeof(Step) + (max_depth + UINT8_MAX) * sizeof(uint32_t);

  // Ids are copied in chunks of this many, from the last, and the buffer has room for the excess.
  static const uint chunk = FrameCache::pool_margin;

  static const size_t buffer_bytes = 56 * K;
  static const size_t usable_bytes = buffer_bytes - most_bytes_per_walk - chunk * sizeof(uint32_t);

  Step* _steps_end;
  uint _id_count;
  const uint _max_depth;
  const Step* _expanded_steps_end;
  uint32_t* _expanded_ids; // each stack's lie before those of the stack before
  uint32_t* _hashed_ids;

  // Steps fill it from the start, and their ids from the end.
  alignas(Step) char _buffer[buffer_bytes];
  uint64_t _hashes[max_depth + 2]; // [i] covers the outermost i frames of the last stack

  size_t used_bytes() const { return (size_t)((const char*)_steps_end - _buffer) + _id_count * sizeof(uint32_t); }

public:
  explicit Stacks(uint depth) : _max_depth(depth) {
    _hashes[0] = 0;
    clear();
  }

  bool is_nearly_full() const { return used_bytes() > usable_bytes / 4 * 3; }
  bool is_full() const { return used_bytes() > usable_bytes; }

  // A walk begins with this, and its result is added.
  Found nothing_found() const { return {_steps_end, 0, 0}; }
  void add(const Found& found) {
    _steps_end = found.end;
    _id_count += found.count;
  }

  // After this, the stacks so far no longer need the cache.
  void expand(const FrameCache& cache) {
    uint32_t* ids = _expanded_ids;
    for (const Step* step = _expanded_steps_end; step < _steps_end; step++) {
      if (step->is_cached_as(Step::Kind::single)) {
        *--ids = step->value();
        continue;
      }
      const uint32_t* from = cache.end_of_ids(*step);
      uint32_t* to = ids;
      ids -= step->count();
      do {
        memcpy(to -= chunk, from -= chunk, chunk * sizeof(uint32_t));
      } while (to > ids);
    }
    _expanded_ids = ids;
    _expanded_steps_end = _steps_end;
  }

  // A stack's hash is the sum of these, which the processor can work out side by side.
  static uint64_t hash_of(uint32_t id, uint depth) { return Hash::finish((uint64_t)depth << 32 | id); }

  // Completes the change of each expanded stack, in order, and gives the whole stack's hash.
  // One that is too deep gets Names::truncated as its root.
  uint64_t finish(Sites::Change& change) {
    uint32_t* const end = _hashed_ids;
    _hashed_ids -= change.count;
    if (change.count > _max_depth) {
      assert(change.kept == 0, "a truncated stack has a new root");
      change.count = (uint16_t)(_max_depth + 1);
      *(end - change.count) = Names::truncated;
    }
    uint depth = change.kept;
    uint64_t hash = _hashes[depth];
    change.frames = end - change.count;
    for (const uint32_t* id = change.frames; id < end; id++) {
      hash += hash_of(*id, depth);
      _hashes[++depth] = hash;
    }
    return hash;
  }

  // The next stack is still a change to the last.
  void clear() {
    _expanded_steps_end = _steps_end = (Step*)_buffer;
    _expanded_ids = _hashed_ids = (uint32_t*)(_buffer + buffer_bytes);
    _id_count = 0;
  }
};

#endif // SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERSTACKS_HPP
