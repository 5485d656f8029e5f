// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "classfile/javaClasses.inline.hpp"
#include "heapsampler/recording/heapSamplerOptions.hpp"
#include "heapsampler/sampling/heapSamplerLane.hpp"
#include "heapsampler/sampling/heapSamplerStatistics.hpp"
#include "heapsampler/tables/heapSamplerSamples.hpp"
#include "oops/typeArrayOop.inline.hpp"
#include "runtime/javaThread.hpp"
#include "utilities/spinYield.hpp"

HeapSampler::Lane::Lane(Names& names, Memory& cache_memory, const Options& options) :
  _walker(names, cache_memory, (uint)options.depth),
  _is_locked(0),
  _labels_threads(options.threads),
  _pending_count(0),
  _prepared_count(0),
  _stacks((uint)options.depth),
  _pending(),
  _names(names),
  _rate(options.rate),
  _counts() {
  _random.seed();
  for (Pending& pending : _pending) {
    pending.distance = Statistics::draw_distance(_random, _rate);
  }
}

void HeapSampler::Lane::lock() {
  for (SpinYield spinner; !try_lock();) {
    spinner.wait();
  }
}

int64_t HeapSampler::Lane::id_of_attaching(JavaThread* thread) {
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

void HeapSampler::Lane::prepare() {
  _stacks.expand(_walker.cache());
  for (uint i = _prepared_count; i < _pending_count; i++) {
    Pending& pending = _pending[i];
    Sites::Change& change = pending.change;
    const uint64_t stack_hash = _stacks.finish(change);
    assert(stack_hash == pending.stack_hash, "must be the stack that was walked");
    pending.site_hash = Sites::hash(stack_hash, pending.labels, pending.sample.words);
    const bool has_marker = change.frames[0] == Names::truncated || change.frames[0] == Names::no_java_frame;
    _counts.depth_sum += change.kept + change.count - has_marker;
  }
  // In a loop of their own, the logarithms' waits for their table overlap.
  for (uint i = _prepared_count; i < _pending_count; i++) {
    _counts.distances++;
    _counts.distance_sum += _pending[i].distance;
    _pending[i].distance = Statistics::draw_distance(_random, _rate);
  }
  _prepared_count = _pending_count;
}

void HeapSampler::Lane::empty_into(Sites& sites, Samples& samples, Counts& totals) {
  assert(_prepared_count == _pending_count, "prepare() comes first");
  // A look-up misses the processor's cache twice. In separate passes, the misses overlap.
  for (uint i = 0; i < _pending_count; i++) {
    sites.prefetch_index(_pending[i].site_hash);
  }
  for (uint i = 0; i < _pending_count; i++) {
    _pending[i].sample.site = sites.prefetch_site(_pending[i].site_hash);
  }
  for (uint i = 0; i < _pending_count; i++) {
    Pending& pending = _pending[i];
    Sample& sample = pending.sample;
    sample.site = sites.site_of(_trail, pending.change, pending.site_hash, pending.labels, sample.words, sample.site);
    samples.count(sample);
  }
  for (uint i = 0; i < _pending_count; i++) {
    samples.follow(_pending[i].sample);
  }
  _pending_count = 0;
  _prepared_count = 0;
  _stacks.clear();

  totals.distances += _counts.distances;
  totals.distance_sum += _counts.distance_sum;
  totals.depth_sum += _counts.depth_sum;
  _counts = {};
}
