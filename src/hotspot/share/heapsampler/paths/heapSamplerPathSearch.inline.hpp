// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHSEARCH_INLINE_HPP
#define SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHSEARCH_INLINE_HPP

#include "heapsampler/paths/heapSamplerPathSearch.hpp"

#include "memory/iterator.hpp"
#include "oops/access.inline.hpp"

// Calls f(address) for each place that holds a reference.
template <typename F>
class HeapSamplerSlotClosure : public BasicOopIterateClosure {
  F _f;

public:
  explicit HeapSamplerSlotClosure(F f) : _f(f) {}
  void do_oop(oop* place) override { _f(place); }
  void do_oop(narrowOop* place) override { _f(place); }
};

template <typename F>
inline HeapSamplerSlotClosure<F> heap_sampler_slot_closure(F f) {
  return HeapSamplerSlotClosure<F>(f);
}

// For the VM's handles, which are never compressed.
inline oop heap_sampler_peek_handle(oop* handle) { return NativeAccess<AS_NO_KEEPALIVE>::oop_load(handle); }
inline oop heap_sampler_peek_handle(narrowOop*) { return nullptr; }

#endif // SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHSEARCH_INLINE_HPP
