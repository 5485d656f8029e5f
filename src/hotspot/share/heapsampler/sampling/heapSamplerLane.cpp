// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "classfile/javaClasses.inline.hpp"
#include "heapsampler/sampling/heapSamplerLane.hpp"
#include "heapsampler/tables/heapSamplerCollector.inline.hpp"
#include "heapsampler/tables/heapSamplerSamples.hpp"
#include "oops/typeArrayOop.inline.hpp"
#include "runtime/javaThread.hpp"
#include "utilities/spinYield.hpp"

// The precise clock would take a fifth of a sample's time.
#ifdef LINUX
static bool has_coarse_clock() {
  timespec resolution;
  return clock_getres(CLOCK_MONOTONIC_COARSE, &resolution) == 0 && resolution.tv_sec == 0 &&
         resolution.tv_nsec <= 4 * NANOSECS_PER_MILLISEC;
}
#endif

inline jlong HeapSampler::Lane::now() const {
#ifdef LINUX
  if (_has_coarse_clock) {
    timespec time;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
    return time.tv_sec * NANOSECS_PER_SEC + time.tv_nsec;
  }
#endif
  return os::javaTimeNanos();
}

HeapSampler::Lane::Lane(Names& names, Memory& cache_memory, uint depth, bool labels_threads) :
  _is_locked(0),
  _names(names),
  _labels_threads(labels_threads),
  _has_coarse_clock(LINUX_ONLY(has_coarse_clock()) NOT_LINUX(false)),
  _counts(),
  _pending_count(0),
  _frame_count(0),
  _walker(names, cache_memory, depth) {}

void HeapSampler::Lane::lock() {
  for (SpinYield spinner; !try_lock();) {
    spinner.wait();
  }
}

int64_t HeapSampler::Lane::thread_id(JavaThread* thread) {
  // The owner id saves a load barrier, but is provisional while the thread's object is being made.
  if (!thread->is_attaching_via_jni()) {
    return thread->monitor_owner_id();
  }
  return thread->threadObj() == nullptr ? 0 : java_lang_Thread::thread_id(thread->threadObj());
}

uint32_t HeapSampler::Lane::thread_label(JavaThread* thread, int64_t id) {
  // A thread that is being attached has no object or no name yet.
  const oop object = thread->vthread();
  const oop name = object == nullptr ? (oop)nullptr : java_lang_Thread::name(object);
  char text[1024] = "";
  uint64_t name_hash = 0;
  if (name != nullptr) {
    const typeArrayOop bytes = java_lang_String::value(name);
    name_hash = Hash::of_bytes(bytes->base(T_BYTE), MIN2((size_t)bytes->length(), 2 * sizeof(text)));
  }
  return _walker.cache().id(FrameCache::thread_key(Hash::of(id, name_hash)), [&] {
    return _names.thread_id(id, name == nullptr ? text : java_lang_String::as_utf8_string(name, text, sizeof(text)));
  });
}

void HeapSampler::Lane::take_sample(JavaThread* thread, oop object, Klass* klass, size_t words, uint64_t distance) {
  assert(!is_full(), "must have room");
  _walker.cache().prefetch(FrameCache::class_key(klass));
  Prefetch::read(&_pending[_pending_count], 0);
  Prefetch::read(&_new_frames[_frame_count], 0);
  _walker.walk(thread);

  Pending& pending = _pending[_pending_count++];
  Sample& sample = pending.sample;
  Collector::store(sample, object);
  sample.id = 0;
  sample.level = 0;
  sample.time = now();
  sample.thread_id = thread_id(thread);
  sample.env = thread->jni_environment();
  sample.words = checked_cast<uint32_t>(words);
  sample.epoch = Collector::epoch();

  pending.labels.klass = _walker.cache().id(FrameCache::class_key(klass), [&] { return _names.class_id(klass); });
  pending.labels.thread = _labels_threads ? thread_label(thread, sample.thread_id) : Names::other;
  pending.site_hash = Sites::hash(_walker.hash(), pending.labels, sample.words);
  pending.unchanged = (uint16_t)_walker.unchanged();
  pending.depth = (uint16_t)_walker.depth();
  const uint changed = pending.depth - pending.unchanged;
  memcpy(_new_frames + _frame_count, _walker.frames() + pending.unchanged, changed * sizeof(uint32_t));
  _frame_count += changed;

  _counts.distances++;
  _counts.distance_sum += distance;
  _counts.depth_sum += _walker.java_depth();
}

void HeapSampler::Lane::empty_into(Sites& sites, Samples& samples, Counts& totals) {
  // A look-up misses the processor's cache twice. In separate passes, the misses overlap.
  for (uint i = 0; i < _pending_count; i++) {
    sites.prefetch_index(_pending[i].site_hash);
  }
  for (uint i = 0; i < _pending_count; i++) {
    _pending[i].sample.site = sites.prefetch_site(_pending[i].site_hash);
  }
  const uint32_t* frames = _new_frames;
  for (uint i = 0; i < _pending_count; i++) {
    Pending& pending = _pending[i];
    _trail.move(pending.unchanged, pending.depth, frames);
    frames += pending.depth - pending.unchanged;
    Sample& sample = pending.sample;
    sample.site = sites.site_of(_trail, pending.site_hash, pending.labels, sample.words, sample.site);
    samples.count(sample);
  }
  for (uint i = 0; i < _pending_count; i++) {
    samples.follow(_pending[i].sample);
  }
  _pending_count = 0;
  _frame_count = 0;

  totals.distances += _counts.distances;
  totals.distance_sum += _counts.distance_sum;
  totals.depth_sum += _counts.depth_sum;
  _counts = {};
}
