// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "gc/shared/collectedHeap.hpp"
#include "heapsampler/heap/heapSamplerHeapProfile.hpp"
#include "heapsampler/heap/heapSamplerHeapRecording.hpp"
#include "heapsampler/heap/heapSamplerSchedule.hpp"
#include "heapsampler/recording/heapSamplerRecording.inline.hpp"
#include "logging/log.hpp"
#include "memory/universe.hpp"
#include "runtime/javaThread.hpp"
#include "services/memoryUsage.hpp"
#if INCLUDE_JVMCI
#include "jvmci/jvmci_globals.hpp"
#endif

namespace heapsampler {

HeapRecording::HeapRecording(const Settings& settings) :
  Recording(settings),
  _last_cycle_before_start(Cycles::last_begun()),
  _heap_used_at_start(0),
  _lane_counts(),
  _sites(lock(), names(), table_memory()),
  _samples(lock(), _sites, table_memory(), settings.rate, settings.garbage_capacity),
  _first_distances(0),
  _first_distance_sum(0),
  _thread_filter(settings.only_thread),
  _lanes({stack_engine(), settings.threads, settings.rate}) {
  _samples.pace().start(created_nanos());
}

HeapRecording* HeapRecording::create(const Settings& settings) {
  // The rest is for its attachment.
  NOT_DEBUG(static_assert(sizeof(HeapRecording) <= Memory::essentials_size - 512, "a recording must fit its floor");)
  HeapRecording* const recording = new HeapRecording(settings);
  if (recording == nullptr || !recording->_sites.initialize() || !recording->_samples.survivors().initialize()) {
    delete recording;
    return nullptr;
  }
  Registry::add(recording);
  return recording;
}

void HeapRecording::begin_sampling() {
  const size_t heap_used = Universe::heap()->memory_usage().used();
  {
    const FairLock::Locker locker(lock());
    start_clocks();
    _last_cycle_before_start = Cycles::last_begun();
    _heap_used_at_start = heap_used;
    _samples.pace().start(moment_locked().start_nanos);
  }
  Schedule::add(this);
}

void HeapRecording::end_sampling() {
  Schedule::remove(this);
}

void HeapRecording::count_first_distance(uint64_t distance) {
  Atomic::inc(&_first_distances);
  Atomic::add(&_first_distance_sum, distance);
}

// CompileBroker resolves string constants and loads classes under this mark. Its other users
// allocate the program's own objects: deoptimization, and the slow paths of a JVMCI compiler.
static bool is_requesting_compilation(JavaThread* thread) {
  return thread->is_in_internal_oome_mark() && !thread->in_deopt_handler() JVMCI_ONLY(&& !EnableJVMCI);
}

bool HeapRecording::leaves_out(JavaThread* thread) const {
  return !_thread_filter.passes(thread) || (!settings().jit && is_requesting_compilation(thread));
}

void HeapRecording::empty_and_unlock(HeapLane* lane, bool must_wait) {
  Recording::empty_and_unlock(_lanes, lane, must_wait, [&](HeapLane& full) { full.empty_into(_sites, _samples, _lane_counts); });
}

void HeapRecording::empty_lanes() {
  empty_all(_lanes, [&](HeapLane& lane) { lane.empty_into(_sites, _samples, _lane_counts); });
}

void HeapRecording::thin_one_slice() {
  const FairLock::Locker locker(lock());
  const Samples::Counts& counts = _samples.counts();
  const uint level_before = counts.level;
  // Another thread may have made room while this one waited.
  if (Memory::samples_are_tight()) {
    _samples.thinning().advance();
  }
  if (counts.level != level_before) {
    log_debug(heapsampler)("Recording \"%s\" is at the memory limit and follows a sample per " UINT64_FORMAT " bytes",
                           settings().name, Statistics::rate_at_level(settings().rate, counts.level));
  }
}

// Whoever comes may do the next slice, so a safepoint need not wait for the collector's thread.
void HeapRecording::finish_sweep() {
  while (_samples.sweep().advance()) {
    lock().let_waiters_in();
  }
}

void HeapRecording::collection_ended(Collection kind, Cycle cycle) {
  const FairLock::Locker locker(lock());
  if (is_yet_to_start()) {
    return;
  }
  if (!Cycles::is_later(cycle.number, _last_cycle_before_start)) {
    cycle = {};
  }
  finish_sweep(); // ZGC's young collections go on during an old one
  _samples.sweep().begin(kind, cycle);
  finish_sweep();
}

HeapRecording::Summary HeapRecording::summary_locked() {
  Summary summary;
  static_cast<Moment&>(summary) = moment_locked();
  summary.sites = _sites.totals().length();
  summary.samples = _samples.counts();
  summary.reached_limit = table_memory().ran_short() || summary.samples.was_thinned || summary.samples.dropped > 0;
  summary.lanes = _lane_counts;
  summary.lanes.distances += Atomic::load(&_first_distances);
  summary.lanes.distance_sum += Atomic::load(&_first_distance_sum);
  summary.pace = _samples.pace();
  summary.pace.reach(summary.stop_nanos);
  summary.heap_used_at_start = _heap_used_at_start;
  return summary;
}

HeapRecording::Summary HeapRecording::summary() {
  empty_lanes();
  const FairLock::Locker locker(lock());
  return summary_locked();
}

void HeapRecording::describe(const Summary& summary, Facts& facts) const {
  const Samples::Counts& counts = summary.samples;
  describe_moment(summary, facts);
  facts.add_number("rate", settings().rate);
  facts.add_number("follow_rate", Statistics::rate_at_level(settings().rate, counts.level));
  facts.add_number("depth", settings().depth);
  facts.add("threads", "%s", BOOL_TO_STR(settings().threads));
  if (settings().only_thread != 0) {
    facts.add_number("only_thread", settings().only_thread);
  }
  facts.add_number("samples", counts.taken);
  summary.pace.describe(summary.stop_nanos, facts);
  facts.add_number("live_samples", counts.live());
  facts.add_number("collected_samples", counts.collected);
  facts.add_number("dropped_samples", counts.dropped);
  facts.add_number("collections", counts.collections);
  facts.add_number("whole_heap_collections", counts.whole_heap_collections);
  if (counts.whole_heap_collections > 0) {
    facts.add_time("last_whole_heap_collection", counts.last_whole_heap.began_millis);
    facts.add_number("last_whole_heap_collection_millis",
                     (counts.last_whole_heap.began_nanos - summary.start_nanos) / NANOSECS_PER_MILLISEC);
  } else {
    facts.add("last_whole_heap_collection", "none");
  }
  facts.add_number("heap_used_at_start", summary.heap_used_at_start);
  facts.add("memory_limit_reached", "%s", BOOL_TO_STR(summary.reached_limit));
}

Recording::ProfileSize HeapRecording::profile_size() {
  const Summary now = summary();
  return {(double)now.sites + (double)now.samples.live(), (double)now.lanes.depth_sum / (double)MAX2<uint64_t>(now.samples.taken, 1)};
}

bool HeapRecording::write_profile(const DumpSettings& dump, Facts& comments, ProfileOutput output) {
  return HeapProfile(*this).write(dump, comments, output);
}

} // namespace heapsampler
