// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_SITES_HEAPSAMPLERLANES_HPP
#define SHARE_HEAPSAMPLER_SITES_HEAPSAMPLERLANES_HPP

#include "heapsampler/sites/heapSamplerLane.hpp"
#include "heapsampler/utilities/heapSamplerMemory.hpp"
#include "runtime/os.hpp"
#include "utilities/spinYield.hpp"

#include <new>

namespace heapsampler {

// The lanes of one recording. A lane is added only when a thread finds all others taken, so there are about as
// many as there have been threads sampling at the same moment, however many threads the program has.
//
// L is a subclass of Lane that is constructed from an L::Setup.
template <typename L>
class Lanes {
  static const uint capacity = 128;

  // Filled from the start, and never emptied. The last stays null.
  L* volatile _lanes[capacity + 1];
  L _first;
  const typename L::Setup _setup;
  const uint _limit;
  Memory _memory;

  L* at(uint index) const { return Atomic::load_acquire(&_lanes[index]); }

  void destroy(L* lane) {
    lane->~L();
    _memory.free(lane, sizeof(L));
  }

  // The new lane is locked. Null if no more can be added.
  L* add(uint& index) {
    void* const place = index < _limit ? _memory.allocate(sizeof(L)) : nullptr;
    if (place == nullptr) {
      return nullptr;
    }
    L* const lane = ::new (place) L(_setup);
    lane->lock();
    for (; index < _limit; index++) {
      if (Atomic::replace_if_null(&_lanes[index], lane)) {
        return lane;
      }
    }
    destroy(lane);
    return nullptr;
  }

  NOINLINE L* lock_another(uint& hint) {
    // If all lanes are taken, some of their holders are waiting for a processor. Spinning would only delay them.
    for (SpinYield waiter(0 /* spin_limit */);; waiter.wait()) {
      uint count = 1;
      while (at(count) != nullptr) {
        count++;
      }
      for (uint tried = 0; tried < count; tried++) {
        hint = hint + 1 < count ? hint + 1 : 0;
        if (at(hint)->try_lock()) {
          return at(hint);
        }
      }
      if (L* const added = add(count)) {
        hint = count;
        return added;
      }
    }
  }

public:
  explicit Lanes(const typename L::Setup& setup) :
    _lanes{&_first},
    _first(setup),
    _setup(setup),
    // A thread can lose its processor while it holds a lane, so there may be more lanes than processors.
    _limit(MIN2(4 * (uint)os::initial_active_processor_count(), uint{capacity})),
    _memory(Memory::lanes) {}

  ~Lanes() {
    for (uint i = 1; at(i) != nullptr; i++) {
      destroy(at(i));
    }
  }

  // `hint` is the thread's own memory of where it last found a free lane. It starts as 0, and may serve several recordings.
  ALWAYSINLINE L* lock_any(uint& hint) {
    L* const lane = at(hint);
    return lane != nullptr && lane->try_lock() ? lane : lock_another(hint);
  }

  // Calls f(lane), which must lock the lane itself.
  template <typename F>
  void for_each(F f) {
    for (uint i = 0; at(i) != nullptr; i++) {
      f(*at(i));
    }
  }

  // A lane that no thread comes to would otherwise keep a retired table of the FrameCache alive.
  void let_go_of_retired_tables() {
    for_each([](Lane& lane) {
      if (lane.try_lock()) {
        lane.let_go_of_retired_table();
        lane.unlock();
      }
    });
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_SITES_HEAPSAMPLERLANES_HPP
