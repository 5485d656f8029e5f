// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/heapSampler.hpp"
#include "heapsampler/native/heapSamplerAllocations.hpp"
#include "heapsampler/native/heapSamplerDeferredSamples.hpp"
#include "heapsampler/native/heapSamplerImports.hpp"
#include "heapsampler/native/heapSamplerSources.hpp"
#include "runtime/os.hpp"

// HotSpot's hooks for native memory.

using namespace heapsampler;

volatile bool HeapSampler::_follows_native = false;

void* HeapSampler::unsafe_reallocate(void* old_memory, size_t bytes) {
  NativeThread& thread = NativeThread::current();
  const NativeThread::Inside inside(thread);
  return (void*)Allocations::reallocate(thread, (uintptr_t)old_memory, bytes,
                                        [&] { return (uintptr_t)os::realloc(old_memory, bytes, mtOther); },
                                        [] { return Sources::unsafe; });
}

void HeapSampler::metadata_allocated_while_following(ClassLoaderData* loader, void* memory, size_t words) {
  NativeThread& thread = NativeThread::current();
  const NativeThread::Inside inside(thread);
  Allocations::allocated(thread, (uintptr_t)memory, words * BytesPerWord, [] { return Sources::metaspace; }, loader);
}

void HeapSampler::before_free_while_following(void* memory) {
  Allocations::before_free((uintptr_t)memory);
}

void* HeapSampler::symbol_found(const char* name, void* address) {
  return Imports::after_look_up_by_jvm(name, address);
}

void HeapSampler::poll_processed(JavaThread* thread) {
  if (DeferredSamples::may_exist()) {
    DeferredSamples::take_all(NativeThread::current(), thread);
  }
}
