// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "gc/shared/threadLocalAllocBuffer.inline.hpp"
#include "heapsampler/heap/heapSamplerHeapRecording.inline.hpp"
#include "heapsampler/heap/heapSamplerSchedule.hpp"
#include "heapsampler/recording/heapSamplerControl.hpp"
#include "heapsampler/sites/heapSamplerStatistics.hpp"
#include "runtime/handshake.hpp"
#include "runtime/javaThread.hpp"
#include "runtime/safepointVerifiers.hpp"

namespace heapsampler {

HeapRecording* volatile Schedule::_running[max_recordings] = {};
volatile uint Schedule::_running_version = 0;

// Only ever lowers the end, since the SampledObjectAlloc event lowers it too.
static void end_tlab_within(ThreadLocalAllocBuffer& tlab, uint64_t bytes) {
  if (bytes / HeapWordSize < tlab.free()) {
    tlab.set_sampling_point(tlab.top() + bytes / HeapWordSize);
  }
}

void Schedule::interrupt(JavaThread* thread) {
  end_tlab_within(thread->tlab(), 0);
}

bool Schedule::runs_chosen_thread(JavaThread* thread) {
  bool is_chosen = false;
  for (HeapRecording* volatile& place : _running) {
    HeapRecording* const recording = Atomic::load_acquire(&place);
    is_chosen |= recording != nullptr && recording->thread_filter().sees(thread);
  }
  return is_chosen;
}

void Schedule::replace(HeapRecording* old_value, HeapRecording* new_value) {
  Control::assert_locked();
  bool replaced = false;
  bool is_sampling = false;
  bool is_filtering = false;
  for (HeapRecording* volatile& place : _running) {
    if (!replaced && place == old_value) {
      Atomic::release_store(&place, new_value);
      replaced = true;
    }
    is_sampling |= place != nullptr;
    is_filtering |= place != nullptr && place->thread_filter().is_set();
  }
  assert(replaced, "Control keeps the count");
  Atomic::inc(&_running_version);
  HeapSampler::set_sampling(is_sampling, is_filtering);

  // No thread checks for a safepoint while it takes a sample, so none is using the old value after this.
  class Interrupt : public HandshakeClosure {
  public:
    Interrupt() : HandshakeClosure("HeapSamplerInterrupt") {}
    void do_thread(Thread* thread) override {
      interrupt(JavaThread::cast(thread));
      runs_chosen_thread(JavaThread::cast(thread)); // so that a chosen thread is seen even if it is idle
    }
  } closure;
  Handshake::execute(&closure);
}

// A recording that is new to the thread starts at this position.
NOINLINE void Schedule::catch_up(uint version, uint64_t position) {
  if (!_random.is_seeded()) {
    _random.seed();
  }
  _version = version;
  _count = 0;
  _has_filters = false;
  for (uint i = 0; i < max_recordings; i++) {
    Entry& entry = _entries[i];
    entry.recording = Atomic::load_acquire(&_running[i]);
    if (entry.recording == nullptr) {
      continue;
    }
    _count = i + 1;
    _has_filters |= entry.recording->thread_filter().is_set();
    if (entry.recording_id != entry.recording->id()) {
      const uint64_t distance = Statistics::draw_distance(_random, entry.recording->settings().rate);
      entry.recording->count_first_distance(distance);
      entry.recording_id = entry.recording->id();
      entry.next = position + distance;
    }
  }
}

// Distances have no memory, so a thread may stop taking samples and start again at any position.
NOINLINE void Schedule::apply_filters(JavaThread* thread, uint64_t position) {
  for (uint i = 0; i < _count; i++) {
    Entry& entry = _entries[i];
    if (entry.recording == nullptr || !entry.recording->thread_filter().is_set()) {
      continue;
    }
    if (!entry.recording->thread_filter().must_watch(thread)) {
      entry.next = never;
    } else if (entry.next == never) {
      entry.next = position + Statistics::draw_distance(_random, entry.recording->settings().rate);
    }
  }
}

inline void Schedule::allocated(JavaThread* thread, oop object, Klass* klass, size_t words) {
  NoSafepointVerifier no_safepoint;
  ThreadLocalAllocBuffer& tlab = thread->tlab();
  const uint64_t end = thread->allocated_bytes() + tlab.used_bytes();
  const uint version = Atomic::load_acquire(&_running_version);
  if (version != _version) {
    catch_up(version, end - words * HeapWordSize);
  }
  if (_has_filters) {
    apply_filters(thread, end - words * HeapWordSize);
  }

  uint64_t nearest = never;
  for (uint i = 0; i < _count; i++) {
    Entry& entry = _entries[i];
    if (entry.recording == nullptr) {
      continue;
    }
    if (end > entry.next) {
      entry.next = end + entry.recording->take_sample(thread, object, klass, words, _lane_hint, _random);
    }
    nearest = MIN2(nearest, entry.next);
  }
  end_tlab_within(tlab, nearest - end);
}

} // namespace heapsampler

using heapsampler::Schedule;

volatile bool HeapSampler::_is_sampling = false;
volatile bool HeapSampler::_has_sampled = false;
volatile bool HeapSampler::_is_filtering_threads = false;

void HeapSampler::allocated_while_sampling(JavaThread* thread, oop object, Klass* klass, size_t words) {
  static_assert(sizeof(Schedule) <= sizeof(thread->heap_sampler_schedule()), "JavaThread must have room");
  void* const schedule = thread->heap_sampler_schedule();
  static_cast<Schedule*>(schedule)->allocated(thread, object, klass, words);
}

void HeapSampler::resumed_while_filtering(JavaThread* carrier) {
  assert(carrier == JavaThread::current() && carrier->thread_state() == _thread_in_Java, "must hold up handshakes");
  if (Schedule::runs_chosen_thread(carrier)) {
    Schedule::interrupt(carrier);
  }
}
