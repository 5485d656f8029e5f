// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERMEMORY_HPP
#define SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERMEMORY_HPP

#include "runtime/atomic.hpp"
#include "utilities/globalDefinitions.hpp"

namespace heapsampler {

// So many can be open at once. The memory limit keeps a floor for each.
const uint max_recordings = 8;

// An account of native memory. The accounts of all recordings together stay within
// HeapSamplingMaxMemory. heapSamplerMemory.cpp says how the limit is divided.
class Memory {
public:
  enum Use {
    tables,       // names, stacks and totals, which only grow
    frame_caches,
    lanes,        // other than a recording's first
    samples,      // which use what the others leave, and are thinned when that runs short
    essentials,   // what a recording cannot start without
    transient,    // what reading a recording takes; outside the limit and its NMT tag
    use_count
  };

private:
  static volatile size_t _used_for[use_count];
  static volatile size_t _taken_from_pool[use_count];
  static volatile size_t _used;

  const Use _use;
  volatile size_t _size;
  volatile bool _ran_short;

  static size_t permanent();
  static size_t room_for_samples();
  static size_t claim_on_pool(Use use, size_t more = 0);
  static size_t pool_used();
  size_t beyond_floor(size_t size) const;
  bool may_grow(size_t bytes) const;
  size_t charge(size_t bytes);

public:
  explicit Memory(Use use) : _use(use), _size(0), _ran_short(false) {}
  NONCOPYABLE(Memory);

  // Null if the limit or the system refuses.
  void* allocate(size_t bytes);
  void free(void* memory, size_t bytes);

  template <typename T>
  T* allocate_zeroed(size_t count) {
    void* const memory = allocate(count * sizeof(T));
    return (T*)(memory == nullptr ? nullptr : memset(memory, 0, count * sizeof(T)));
  }

  // For memory that the caller maps by itself.
  void count_mapped(size_t bytes) { charge(bytes); }
  void count_unmapped(size_t bytes) { charge(0 - bytes); }

  size_t size() const { return Atomic::load(&_size); }

  // Whether this account has ever been refused memory.
  bool ran_short() const { return Atomic::load(&_ran_short); }
  void set_ran_short() { Atomic::store(&_ran_short, true); }

  // Whether this account's tables may still take whatever comes. After that they
  // live on a reserve; see Admission.
  bool has_room() const;
  // From 0 to 1.
  double reserve_used() const;

  // Whether the samples take more than their room.
  static bool samples_are_tight();
  // Whether they also take a good part of the gap behind their room.
  static bool samples_are_overflowing();
  static bool samples_have_plenty();

  // The most that a recording's essentials may take.
  static const size_t essentials_size = 132 * K;
  // A recording can always have this much for its frame cache.
  static const size_t least_frame_cache = 20 * K;
  // No one table of a frame cache may be larger.
  static size_t largest_frame_cache();

  static size_t used() { return Atomic::load(&_used); }
};

// An object that is among a recording's essentials. Its `new` gives null if there is no memory.
class EssentialObj {
public:
  static void* operator new(size_t bytes) throw();
  static void operator delete(void* memory, size_t bytes);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERMEMORY_HPP
