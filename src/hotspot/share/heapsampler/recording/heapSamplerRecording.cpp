// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/recording/heapSamplerRecording.hpp"
#include "heapsampler/utilities/heapSamplerClock.hpp"
#include "heapsampler/utilities/heapSamplerLocks.hpp"
#include "runtime/os.hpp"

namespace heapsampler {

Recording::Recording(const Settings& settings) :
  _id(Hash::of(Hash::of(os::javaTimeNanos(), os::javaTimeMillis()), p2i(this) + os::current_process_id())),
  _created_nanos(os::javaTimeNanos()),
  _settings(settings),
  _attachment(nullptr),
  _table_memory(Memory::tables),
  _stack_engine(_table_memory, (uint)settings.depth),
  _lock(Rank::recording(), "HeapSamplerRecording_lock"),
  _state(State::unopened),
  _has_started(false),
  _start_millis(os::javaTimeMillis()),
  _start_nanos(_created_nanos),
  _stop_nanos(_created_nanos) {}

Recording::~Recording() {
  assert(!is_open(), "Control holds a pin until it closes");
  delete _attachment;
}

void Recording::attach(Attachment* attachment) {
  assert(state() == State::unopened && _attachment == nullptr, "is read without a lock once the recording is open");
  _attachment = attachment;
}

void Recording::start_clocks() {
  _lock.assert_held();
  _has_started = true;
  _start_millis = os::javaTimeMillis();
  _start_nanos = os::javaTimeNanos();
}

void Recording::set_state(State state) {
  const FairLock::Locker locker(_lock);
  assert(state > _state, "a recording never goes back");
  if (_state == State::running) {
    _stop_nanos = os::javaTimeNanos();
  }
  Atomic::release_store(&_state, state);
}

bool Recording::is_yet_to_start() const {
  _lock.assert_held();
  return !_has_started && _state < State::stopped;
}

Recording::Moment Recording::moment_locked() const {
  _lock.assert_held();
  const jlong now = os::javaTimeNanos();
  const bool is_sampling = _has_started && _state < State::stopped;
  return {_state, _start_millis, Clock::epoch_nanos(), _start_nanos, is_sampling ? now : _stop_nanos, now};
}

Recording::Moment Recording::moment() {
  const FairLock::Locker locker(_lock);
  return moment_locked();
}

void Recording::describe_moment(const Moment& moment, Facts& facts) const {
  facts.add("recording_name", "%s", _settings.name);
  facts.add("event", "%s", name_of(kind()));
  facts.add("recording_id", "%016" PRIx64, _id);
  facts.add_time("recording_start", moment.start_millis);
  facts.add("state", "%s", moment.state == State::running ? "running" : moment.state == State::delayed ? "delayed" : "stopped");
  facts.add_number("sampling_millis", (moment.stop_nanos - moment.start_nanos) / NANOSECS_PER_MILLISEC);
}

} // namespace heapsampler
