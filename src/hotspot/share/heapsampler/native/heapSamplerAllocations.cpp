// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/native/heapSamplerAllocations.hpp"
#include "heapsampler/native/heapSamplerDeferredSamples.hpp"
#include "heapsampler/native/heapSamplerNativeRecording.hpp"
#include "heapsampler/native/heapSamplerOpenRecordings.hpp"
#include "heapsampler/native/heapSamplerSources.hpp"
#include "heapsampler/native/heapSamplerStackAccess.hpp"

namespace heapsampler {

static_assert(Sources::capacity <= 1 << 9, "must fit a NativeSample");

THREAD_LOCAL NativeThread NativeThread::_current;

// While no recording samples. The distance is then longer than any thread will get.
static const uint64_t no_rate = UINT64_MAX - 1;
volatile uint64_t Allocations::_rate_plus_one = no_rate + 1;

void Allocations::set_rate(uint64_t rate) {
  Atomic::release_store_fence(&_rate_plus_one, MIN2(rate, no_rate) + 1);
}

static void draw_distance(NativeThread& thread) {
  const uint64_t rate = thread.rate_plus_one - 1;
  thread.distance = rate == no_rate ? max_jlong : (int64_t)Statistics::draw_distance(thread.random, rate);
}

static void take_sample(NativeThread& thread, NativeSample sample) {
  const StackAccess stack(sample.source == Sources::metaspace);
  if (stack.kind() == StackAccess::jvms_own) {
    return;
  }
  if (stack.kind() == StackAccess::now) {
    DeferredSamples::take_all(thread, stack.thread());
  }
  const uint64_t drawn_rate = thread.rate_plus_one - 1;
  sample.serial = thread.random.next() >> 40;
  sample.site = stack.kind() == StackAccess::now ? NativeSample::in_lane : NativeSample::no_stack;
  OpenRecordings::for_each_sampling(thread, [&](NativeRecording& recording) {
    const uint64_t rate = recording.settings().rate;
    if (rate != drawn_rate && !Statistics::stays(thread.random, Statistics::weight(sample.bytes, drawn_rate), Statistics::weight(sample.bytes, rate))) {
      return;
    }
    recording.follow(sample, thread.random);
    if (stack.kind() == StackAccess::now) {
      recording.count_with_stack(sample, stack.thread(), thread.lane_hint);
    } else if (stack.kind() == StackAccess::none || !DeferredSamples::add(thread, stack.thread(), recording, sample)) {
      recording.count_without_stack(sample);
    }
  });
}

NOINLINE void Allocations::reach_sample_point(NativeThread& thread, uintptr_t address, size_t bytes, uint source, ClassLoaderData* loader) {
  const int saved_errno = errno;
  const uint64_t rate_plus_one = Atomic::load_acquire(&_rate_plus_one);
  if (thread.rate_plus_one != rate_plus_one) {
    if (!thread.random.is_seeded()) {
      thread.random.seed();
    }
    // Distances have no memory, so a thread may start afresh at any allocation.
    thread.rate_plus_one = rate_plus_one;
    draw_distance(thread);
    thread.distance -= (int64_t)bytes;
  }
  if (thread.distance < 0) {
    draw_distance(thread);
    take_sample(thread, {address, loader, MIN2<uint64_t>(bytes, NativeSample::most_bytes), source});
  }
  errno = saved_errno;
}

} // namespace heapsampler
