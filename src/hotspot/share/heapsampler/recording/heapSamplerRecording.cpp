// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/recording/heapSamplerRecording.inline.hpp"
#include "heapsampler/recording/heapSamplerRegistry.hpp"
#include "heapsampler/recording/heapSamplerSnapshot.hpp"
#include "logging/log.hpp"
#include "runtime/javaThread.hpp"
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
  _lane_counts(),
  _sites(_table_memory),
  _samples(_sites, _table_memory, options.rate, options.garbage_capacity),
  _snapshots(nullptr),
  _first_distances(0),
  _first_distance_sum(0) {}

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
  MutexLocker ml(&_lock, Mutex::_no_safepoint_check_flag);
  _has_started = true;
  _start_millis = os::javaTimeMillis();
  _start_nanos = os::javaTimeNanos();
  _start_epoch = Collector::epoch();
}

void HeapSampler::Recording::set_state(State state) {
  MutexLocker ml(&_lock, Mutex::_no_safepoint_check_flag);
  if (_state == State::running) {
    _stop_nanos = os::javaTimeNanos();
  }
  Atomic::release_store(&_state, state);
}

// True if there now is a lane with this index.
bool HeapSampler::Recording::add_lane(uint index) {
  MutexLocker ml(&_lock, Mutex::_no_safepoint_check_flag);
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
  return (_options.only_thread != 0 && _options.only_thread != (uint64_t)Lane::thread_id(thread)) ||
         (!_options.jit && is_requesting_compilation(thread));
}

// False if the recording's lock is taken and the caller need not wait.
bool HeapSampler::Recording::empty_lane(Lane* lane, bool must_wait) {
  lane->prepare();
  if (must_wait) {
    _lock.lock_without_safepoint_check();
  } else if (!_lock.try_lock()) {
    return false;
  }
  lane->empty_into(_sites, _samples, _lane_counts);
  _lock.unlock();
  return true;
}

void HeapSampler::Recording::empty_and_unlock(Lane* lane) {
  // A thread waits for the recording's lock only if it has missed many chances to get it for free.
  const bool empties = empty_lane(lane, lane->is_full());
  lane->unlock();
  if (empties) {
    thin_samples_if_tight();
  }
}

// Must follow any emptying of lanes, since a sample that finds no memory is lost without a trace in
// the weights. Takes from whichever recording holds the most, until there is room to spare.
void HeapSampler::Recording::thin_samples_if_tight() {
  if (!Memory::samples_are_tight()) {
    return;
  }
  for (uint round = 0; round < max_recordings * Statistics::max_level && !Memory::samples_are_relieved(); round++) {
    size_t most = 0;
    Registry::for_each([&](Recording& recording) { most = MAX2(most, recording._samples.memory().size()); });
    Registry::for_each([&](Recording& recording) {
      MutexLocker ml(&recording._lock, Mutex::_no_safepoint_check_flag);
      if (recording._samples.memory().size() >= most && !Memory::samples_are_relieved()) {
        recording.finish_snapshots();
        recording._samples.thin();
        log_debug(heapsampler)("Recording \"%s\" is at the memory limit and follows a sample per " UINT64_FORMAT " bytes",
                               recording._options.name,
                               Statistics::rate_at_level(recording._options.rate, recording._samples.counts().level));
      }
    });
  }
}

void HeapSampler::Recording::empty_lanes() {
  const uint count = Atomic::load_acquire(&_lane_count);
  for (uint i = 0; i < count; i++) {
    _lanes[i]->lock();
    if (!_lanes[i]->is_empty()) {
      empty_lane(_lanes[i], true /* must_wait */);
    }
    _lanes[i]->unlock();
  }
  thin_samples_if_tight();
}

// Must precede any change that moves or removes samples, so that a snapshot shows one moment.
void HeapSampler::Recording::finish_snapshots() {
  for (Snapshot* snapshot = _snapshots; snapshot != nullptr; snapshot = snapshot->_next) {
    snapshot->copy(SIZE_MAX);
  }
}

void HeapSampler::Recording::collection_ended(Collection kind, Collector::Cycle cycle) {
  MutexLocker ml(&_lock, Mutex::_no_safepoint_check_flag);
  if (!_has_started && _state < State::stopped) {
    return;
  }
  if ((int32_t)(cycle.number - _start_epoch) <= 0) {
    cycle = {};
  }
  finish_snapshots();
  _samples.collection_ended(kind, cycle);
}

HeapSampler::Recording::Summary HeapSampler::Recording::summary_locked() const {
  const jlong now = os::javaTimeNanos();
  const Samples::Counts& counts = _samples.counts();
  const bool is_sampling = _has_started && _state < State::stopped;
  Summary summary = {_state, _start_millis, _start_nanos, is_sampling ? now : _stop_nanos, now,
                     _table_memory.ran_short() || counts.was_thinned || counts.dropped > 0, counts, _lane_counts};
  summary.lanes.distances += Atomic::load(&_first_distances);
  summary.lanes.distance_sum += Atomic::load(&_first_distance_sum);
  return summary;
}

HeapSampler::Recording::Summary HeapSampler::Recording::summary() {
  empty_lanes();
  MutexLocker ml(&_lock, Mutex::_no_safepoint_check_flag);
  return summary_locked();
}
