// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHSEARCH_INLINE_HPP
#define SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHSEARCH_INLINE_HPP

#include "heapsampler/paths/heapSamplerPathSearch.hpp"

#include "memory/iterator.hpp"
#include "oops/access.inline.hpp"

namespace heapsampler {

// Calls f(address) for each place that holds a reference.
template <typename F>
class SlotClosure : public BasicOopIterateClosure {
  F _f;

public:
  explicit SlotClosure(F f) : _f(f) {}
  void do_oop(oop* place) override { _f(place); }
  void do_oop(narrowOop* place) override { _f(place); }
};

template <typename F>
inline SlotClosure<F> slot_closure(F f) {
  return SlotClosure<F>(f);
}

// For the VM's handles, which are never compressed.
inline oop peek_handle(oop* handle) { return NativeAccess<AS_NO_KEEPALIVE>::oop_load(handle); }
inline oop peek_handle(narrowOop*) { return nullptr; }

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHSEARCH_INLINE_HPP
