// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERMEMORY_HPP
#define SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERMEMORY_HPP

#include "heapsampler/heapSampler.hpp"

// An account of native memory. The accounts of all recordings together stay within
// HeapSamplingMaxMemory. Tables only grow, so they get a bounded share; samples use
// what is left, and are thinned when that runs short.
class HeapSampler::Memory {
public:
  enum Use {
    tables,
    caches,
    samples,
    essentials, // what a recording cannot start without
    transient,  // what reading a recording takes; outside the limit and its NMT tag
    use_count
  };

private:
  static volatile size_t _used_for[use_count];
  static volatile size_t _pool_used;
  static volatile size_t _used;

  const Use _use;
  volatile size_t _size;
  volatile bool _ran_short;

  static size_t permanent();
  static size_t room_for_samples();
  size_t in_pool(size_t size) const;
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

  size_t size() const { return Atomic::load(&_size); }
  bool ran_short() const { return Atomic::load(&_ran_short); }
  void set_ran_short() { Atomic::store(&_ran_short, true); }

  // Whether this account's tables may still take whatever comes. After that they
  // live on a reserve; see Admission.
  bool has_room() const;
  // From 0 to 1.
  double reserve_used() const;

  // Whether they take more than their room; and whether they also take a good part of the gap behind it.
  static bool samples_are_tight();
  static bool samples_are_overflowing();
  static bool samples_have_plenty();

  // At least what a recording's essentials take.
  static const size_t essentials_size = 152 * K;

  static size_t used() { return Atomic::load(&_used); }
};

#endif // SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERMEMORY_HPP
