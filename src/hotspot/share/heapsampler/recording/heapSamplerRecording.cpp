// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "gc/shared/collectedHeap.hpp"
#include "heapsampler/recording/heapSamplerRecording.inline.hpp"
#include "heapsampler/recording/heapSamplerRegistry.hpp"
#include "heapsampler/recording/heapSamplerSnapshot.hpp"
#include "logging/log.hpp"
#include "memory/universe.hpp"
#include "runtime/javaThread.hpp"
#include "services/memoryUsage.hpp"
#if INCLUDE_JVMCI
#include "jvmci/jvmci_globals.hpp"
#endif

static HeapSampler::Memory& essential_memory() {
  static HeapSampler::Memory memory(HeapSampler::Memory::essentials);
  return memory;
}

HeapSampler::Recording::Recording(const Options& options) :
  _lanes(),
  _options(options),
  _id(Hash::of(Hash::of(os::javaTimeNanos(), os::javaTimeMillis()), p2i(this) + os::current_process_id())),
  _created_nanos(os::javaTimeNanos()),
  // A thread can be descheduled while it holds a lane, so there are more lanes than processors.
  _lane_limit(MIN2(4 * (uint)os::initial_active_processor_count(), uint{max_lanes})),
  _thread_filter(options.only_thread),
  _lane_count(0),
  _table_memory(Memory::tables),
  _cache_memory(Memory::caches),
  _names(_table_memory),
  _series(_options),
  _has_run_out_of_heap(false),
  _next(nullptr),
  _pins(1),
  _lock(Mutex::nosafepoint - 1, "HeapSamplerRecording_lock"),
  _state(State::unopened),
  _has_started(false),
  _start_millis(os::javaTimeMillis()),
  _start_nanos(_created_nanos),
  _stop_nanos(_created_nanos),
  _start_epoch(Collector::epoch()),
  _heap_used_at_start(0),
  _lane_counts(),
  _sites(_names, _table_memory),
  _samples(_sites, _table_memory, options.rate, options.garbage_capacity),
  _first_distances(0),
  _first_distance_sum(0) {
  _samples.pace().start(_start_nanos);
}

HeapSampler::Recording::~Recording() {
  for (uint i = 0; i < _lane_count; i++) {
    _lanes[i]->~Lane();
    (i == 0 ? essential_memory() : _cache_memory).free(_lanes[i], sizeof(Lane));
  }
}

HeapSampler::Recording* HeapSampler::Recording::create(const Options& options) {
  NOT_DEBUG(static_assert(sizeof(Recording) + sizeof(Lane) <= Memory::essentials_size, "a recording must fit its floor");)
  void* const memory = essential_memory().allocate(sizeof(Recording));
  if (memory == nullptr) {
    return nullptr;
  }
  Recording* const recording = ::new (memory) Recording(options);
  if (!recording->_sites.initialize() || !recording->add_lane(0)) {
    destroy(recording);
    return nullptr;
  }
  Registry::add(recording);
  return recording;
}

void HeapSampler::Recording::destroy(Recording* recording) {
  recording->~Recording();
  essential_memory().free(recording, sizeof(Recording));
}

void HeapSampler::Recording::start_clocks() {
  const size_t heap_used = Universe::heap()->memory_usage().used();
  const FairLock::Locker locker(_lock);
  _has_started = true;
  _start_millis = os::javaTimeMillis();
  _start_nanos = os::javaTimeNanos();
  _start_epoch = Collector::epoch();
  _heap_used_at_start = heap_used;
  _samples.pace().start(_start_nanos);
}

void HeapSampler::Recording::set_state(State state) {
  const FairLock::Locker locker(_lock);
  if (_state == State::running) {
    _stop_nanos = os::javaTimeNanos();
  }
  Atomic::release_store(&_state, state);
}

// True if there now is a lane with this index.
bool HeapSampler::Recording::add_lane(uint index) {
  const FairLock::Locker locker(_lock);
  if (index == _lane_count) {
    void* const memory = (index == 0 ? essential_memory() : _cache_memory).allocate(sizeof(Lane));
    if (memory == nullptr) {
      return false;
    }
    Atomic::release_store(&_lanes[index], ::new (memory) Lane(_names, _cache_memory, _options));
    Atomic::release_store(&_lane_count, index + 1);
  }
  return true;
}

HeapSampler::Lane* HeapSampler::Recording::lock_any_lane(uint& hint) {
  for (;;) {
    const uint count = Atomic::load_acquire(&_lane_count);
    for (uint tried = 0; tried < count; tried++, hint++) {
      if (hint >= count) {
        hint = 0;
      }
      if (_lanes[hint]->try_lock()) {
        return _lanes[hint];
      }
    }
    if (count == _lane_limit || _cache_memory.ran_short() || !add_lane(count)) {
      hint %= count;
      _lanes[hint]->lock();
      return _lanes[hint];
    }
    hint = count;
  }
}

void HeapSampler::Recording::count_first_distance(uint64_t distance) {
  Atomic::inc(&_first_distances);
  Atomic::add(&_first_distance_sum, distance);
}

// CompileBroker resolves string constants and loads classes under this mark. Its other users
// allocate the program's own objects: deoptimization, and the slow paths of a JVMCI compiler.
static bool is_requesting_compilation(JavaThread* thread) {
  return thread->is_in_internal_oome_mark() && !thread->in_deopt_handler() JVMCI_ONLY(&& !EnableJVMCI);
}

bool HeapSampler::Recording::leaves_out(JavaThread* thread) const {
  return !_thread_filter.passes(thread) || (!_options.jit && is_requesting_compilation(thread));
}

// Leaves the samples in the lane if the recording's lock is taken and the caller need not wait.
void HeapSampler::Recording::empty_and_unlock(Lane* lane, bool must_wait) {
  lane->prepare();
  if (must_wait) {
    _lock.lock();
  } else if (!_lock.try_lock()) {
    return lane->unlock();
  }
  lane->empty_into(_sites, _samples, _lane_counts);
  _lock.unlock();
  lane->unlock();
  thin_samples_if_tight();
}

void HeapSampler::Recording::thin_samples() {
  const FairLock::Locker locker(_lock);
  const uint level = _samples.counts().level;
  // Another thread may have made room while this one waited.
  if (Memory::samples_are_tight()) {
    _samples.thinning().advance();
  }
  if (_samples.counts().level != level) {
    log_debug(heapsampler)("Recording \"%s\" is at the memory limit and follows a sample per " UINT64_FORMAT " bytes",
                           _options.name, Statistics::rate_at_level(_options.rate, _samples.counts().level));
  }
}

// Must follow each emptying of a lane, since a sample that finds no memory is lost without a trace in the
// weights. Takes from whichever recording holds the most. One slice usually frees more than a lane adds, but it
// may meet only large objects, which stay. Then a few slices at a time get past those before memory runs out.
void HeapSampler::Recording::thin_samples_if_tight() {
  const uint most_slices = 6;
  for (uint slice = 0; slice < most_slices && (slice == 0 ? Memory::samples_are_tight() : Memory::samples_are_overflowing()); slice++) {
    Recording* largest = nullptr;
    Registry::for_each([&](Recording& recording) {
      if (largest == nullptr || recording._samples.memory().size() > largest->_samples.memory().size()) {
        Registry::pin(&recording);
        if (largest != nullptr) {
          Registry::unpin(largest);
        }
        largest = &recording;
      }
    });
    largest->thin_samples();
    Registry::unpin(largest);
  }
}

void HeapSampler::Recording::empty_lanes() {
  const uint count = Atomic::load_acquire(&_lane_count);
  for (uint i = 0; i < count; i++) {
    _lanes[i]->lock();
    if (_lanes[i]->is_empty()) {
      _lanes[i]->unlock();
    } else {
      empty_and_unlock(_lanes[i], true /* must_wait */);
    }
  }
}

// Whoever comes may do the next slice, so a safepoint need not wait for the collector's thread.
void HeapSampler::Recording::finish_sweep() {
  assert(_lock.is_held(), "guards the samples");
  while (_samples.sweep().advance()) {
    _lock.let_waiters_in();
  }
}

void HeapSampler::Recording::collection_ended(Collection kind, Collector::Cycle cycle) {
  const FairLock::Locker locker(_lock);
  if (!_has_started && _state < State::stopped) {
    return;
  }
  if ((int32_t)(cycle.number - _start_epoch) <= 0) {
    cycle = {};
  }
  finish_sweep(); // ZGC's young collections go on during an old one
  _samples.sweep().begin(kind, cycle);
  finish_sweep();
}

HeapSampler::Recording::Summary HeapSampler::Recording::summary_locked() {
  assert(_lock.is_held(), "guards the counts");
  const jlong now = os::javaTimeNanos();
  jlong seconds;
  jlong nanos;
  os::javaTimeSystemUTC(seconds, nanos);
  const Samples::Counts& counts = _samples.counts();
  const bool is_sampling = _has_started && _state < State::stopped;
  Summary summary = {_state, _start_millis, seconds * NANOSECS_PER_SEC + nanos, _start_nanos, is_sampling ? now : _stop_nanos, now,
                     _sites.sites().length(), _table_memory.ran_short() || counts.was_thinned || counts.dropped > 0, counts, _lane_counts,
                     _samples.pace(), _heap_used_at_start};
  summary.pace.reach(summary.stop_nanos);
  summary.lanes.distances += Atomic::load(&_first_distances);
  summary.lanes.distance_sum += Atomic::load(&_first_distance_sum);
  return summary;
}

HeapSampler::Recording::Summary HeapSampler::Recording::summary() {
  empty_lanes();
  const FairLock::Locker locker(_lock);
  return summary_locked();
}
