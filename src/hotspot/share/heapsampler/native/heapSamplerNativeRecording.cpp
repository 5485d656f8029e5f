// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "gc/shared/collectedHeap.hpp"
#include "heapsampler/heapSampler.hpp"
#include "heapsampler/native/heapSamplerAllocations.hpp"
#include "heapsampler/native/heapSamplerImports.hpp"
#include "heapsampler/native/heapSamplerNativeRecording.hpp"
#include "heapsampler/native/heapSamplerNativeRows.hpp"
#include "heapsampler/native/heapSamplerOpenRecordings.hpp"
#include "heapsampler/recording/heapSamplerRecording.inline.hpp"
#include "heapsampler/utilities/heapSamplerBlocking.hpp"
#include "memory/universe.hpp"
#include "runtime/handles.hpp"
#include "runtime/safepointVerifiers.hpp"

namespace heapsampler {

NativeRecording::NativeRecording(const Settings& settings, uint tag) :
  Recording(settings),
  _tag(tag),
  _thinning(tag, settings.rate),
  _sites(lock(), names(), table_memory()),
  _lanes({stack_engine(), settings.threads, settings.rate}) {
  _pace.start(created_nanos());
  _stackless.start(created_nanos());
}

NativeRecording::~NativeRecording() {
  AddressTable::leave(_tag);
  OpenRecordings::return_tag(_tag);
}

NativeRecording* NativeRecording::create(const Settings& settings) {
  // The rest is for its attachment.
  NOT_DEBUG(static_assert(sizeof(NativeRecording) <= Memory::essentials_size - 512, "a recording must fit its floor");)
  uint tag;
  if (!OpenRecordings::take_tag(tag)) {
    return nullptr;
  }
  if (!AddressTable::join()) {
    OpenRecordings::return_tag(tag);
    return nullptr;
  }
  NativeRecording* const recording = new NativeRecording(settings, tag);
  if (recording == nullptr) {
    AddressTable::leave(tag);
    OpenRecordings::return_tag(tag);
  } else if (recording->_sites.initialize()) {
    Registry::add(recording);
    return recording;
  }
  delete recording;
  return nullptr;
}

void NativeRecording::begin_sampling() {
  // Every free must be seen before any allocation is.
  HeapSampler::set_following_native(true);
  Blocking::run(Imports::redirect);
  const ProcessSize size = ProcessSize::now();
  {
    const FairLock::Locker locker(lock());
    start_clocks();
    _size_at_start = size;
    _collections_at_start = Universe::heap()->total_collections();
    _pace.start(moment_locked().start_nanos);
    _stackless.start(moment_locked().start_nanos);
  }
  OpenRecordings::begin_sampling(*this);
  Allocations::set_rate(OpenRecordings::least_rate());
}

void NativeRecording::end_sampling() {
  Blocking::run([&] { OpenRecordings::end_sampling(_tag); });
  Allocations::set_rate(OpenRecordings::least_rate());
}

void NativeRecording::on_close() {
  Blocking::run([&] {
    OpenRecordings::close(_tag);
    if (!OpenRecordings::is_any_open()) {
      HeapSampler::set_following_native(false);
      Imports::restore();
    }
  });
}

jlong NativeRecording::serve() {
  Imports::keep_up();
  _thinning.relax();
  return os::javaTimeNanos() + NANOSECS_PER_SEC;
}

void NativeRecording::follow(NativeSample& sample, Random& random) {
  sample.tag = _tag;
  sample.level = 0;
  sample.millis = _clock.now() / NANOSECS_PER_MILLISEC;
  const bool stays = _thinning.stays(sample, random);
  AddressTable::add(sample, stays);
  // SampleRoom needs a thread in the VM, and a program may have none that allocates.
  if (sample.site == NativeSample::no_stack && Memory::samples_are_overflowing()) {
    _thinning.advance();
  }
}

void NativeRecording::count_with_stack(const NativeSample& sample, JavaThread* thread, uint& lane_hint) {
  NoSafepointVerifier no_safepoint;
  // Unsafe's functions promise to make no handles, and the walk frees all that it makes.
  ResetNoHandleMark may_make_handles;
  NativeLane* const lane = _lanes.lock_any(lane_hint);
  lane->take_sample(thread, sample);
  if (lane->is_nearly_full()) {
    empty_and_unlock(_lanes, lane, lane->is_full() /* must_wait */, [&](NativeLane& full) { empty(full); });
  } else {
    lane->unlock();
  }
}

void NativeRecording::count_without_stack(const NativeSample& sample) {
  _stackless.count(sample, Statistics::weight(sample.bytes, settings().rate));
}

void NativeRecording::empty_lanes() {
  empty_all(_lanes, [&](NativeLane& lane) { empty(lane); });
}

Recording::Moment NativeRecording::describe_now(Facts& facts) {
  empty_lanes();
  const AddressTable::Counts counts = AddressTable::counts(_tag);
  const FairLock::Locker locker(lock());
  const Moment moment = moment_locked();
  Pace pace = _pace;
  pace.add(_stackless.pace());
  pace.reach(moment.stop_nanos);

  describe_moment(moment, facts);
  facts.add_number("rate", settings().rate);
  facts.add_number("follow_rate", Statistics::rate_at_level(settings().rate, _thinning.level()));
  facts.add_number("depth", settings().depth);
  facts.add("threads", "%s", BOOL_TO_STR(settings().threads));
  facts.add_number("samples", counts.taken());
  pace.describe(moment.stop_nanos, facts);
  facts.add_number("live_samples", counts.live);
  facts.add_number("freed_samples", counts.freed);
  facts.add_number("dropped_samples", counts.dropped);
  facts.add("memory_limit_reached", "%s", BOOL_TO_STR(table_memory().ran_short() || counts.dropped > 0));
  if (has_started()) {
    // Much native memory is freed by cleaners, which run only after a collection.
    facts.add_number("collections", Universe::heap()->total_collections() - _collections_at_start);
    const jlong examined_millis = (moment.now_nanos - moment.start_nanos) / NANOSECS_PER_MILLISEC -
                                  Universe::heap()->millis_since_last_whole_heap_examined();
    if (examined_millis >= 0) {
      facts.add_number("last_whole_heap_collection_millis", examined_millis);
    }
    _size_at_start.describe(facts, "_at_start");
  }
  return moment;
}

Recording::ProfileSize NativeRecording::profile_size() {
  empty_lanes();
  const AddressTable::Counts counts = AddressTable::counts(_tag);
  const FairLock::Locker locker(lock());
  return {(double)_sites.totals().length() + (double)counts.live, (double)_depth_sum / (double)MAX2<uint64_t>(counts.taken(), 1)};
}

bool NativeRecording::write_profile(const DumpSettings& dump, Facts& comments, ProfileOutput output) {
  bool succeeded = false;
  Blocking::run([&] {
    Facts own;
    const Moment moment = describe_now(own);
    NativeRows rows(*this, moment.now_nanos);
    ProfileWriter writer(NativeRows::layout, output);
    if (rows.gather() && writer.begin(settings().rate, moment.now_epoch_nanos, moment.now_nanos - moment.start_nanos)) {
      writer.add_comments(own);
      writer.add_comments(comments);
      succeeded = rows.write(writer) && writer.finish();
    }
  });
  return succeeded;
}

} // namespace heapsampler
