// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/recording/heapSamplerControl.hpp"
#include "heapsampler/recording/heapSamplerRecording.hpp"
#include "heapsampler/recording/heapSamplerRegistry.hpp"
#include "heapsampler/utilities/heapSamplerLocks.hpp"
#include "logging/log.hpp"
#include "runtime/mutexLocker.hpp"

namespace heapsampler {

using State = Recording::State;

Mutex* Control::_lock = nullptr;

void Control::initialize() {
  _lock = new Mutex(Rank::control(), "HeapSamplerControl_lock");
}

#ifdef ASSERT
void Control::assert_locked() {
  assert_lock_strong(_lock);
}
#endif

// The state becomes `running` only once every thread samples.
void Control::begin_sampling(Recording& recording) {
  assert_locked();
  recording.begin_sampling();
  recording.set_state(State::running);
  if (recording.kind() == Kind::census) {
    log_info(heapsampler)("Started recording \"%s\"", recording.settings().name);
  } else {
    log_info(heapsampler)("Started recording \"%s\" with a sample per " UINT64_FORMAT " bytes",
                          recording.settings().name, recording.settings().rate);
  }
}

void Control::end_sampling(Recording& recording) {
  assert_locked();
  if (recording.state() == State::running) {
    recording.end_sampling();
  }
  if (recording.state() == State::running || recording.state() == State::delayed) {
    recording.set_state(State::stopped);
    log_info(heapsampler)("Stopped recording \"%s\"", recording.settings().name);
  }
}

void Control::close_locked(Recording& recording) {
  if (recording.is_open()) {
    end_sampling(recording);
    recording.set_state(State::closed);
    recording.on_close();
    log_info(heapsampler)("Closed recording \"%s\"", recording.settings().name);
    Registry::unpin(&recording);
  }
}

void Control::check_start(const Settings* all, uint count, Error& error) {
  uint open = 0;
  Registry::for_each([&](Recording& other) { open += other.is_open(); });
  uint wanted = open;
  for (const Settings* settings = all; settings < all + count; settings++) {
    const Registry::Pinned previous(settings->agent, settings->name);
    if (previous.exists() && settings->agent == nullptr && previous->state() != State::stopped) {
      error.set(Error::state, "Recording \"%s\" is already running. Stop it first, or choose another name.", settings->name);
    }
    wanted += !previous.exists();
  }
  if (wanted > max_recordings) {
    error.set(Error::state, "There are already %u recordings, %s the limit. Close one first.", open,
              open == max_recordings ? "which is" : "and these would pass");
  }
}

void Control::open(Recording& recording) {
  {
    const Registry::Pinned previous(recording.settings().agent, recording.settings().name);
    if (previous.exists()) {
      close_locked(*previous);
    }
  }
  if (recording.settings().delay_nanos > 0) {
    recording.set_state(State::delayed);
  } else {
    begin_sampling(recording);
  }
}

void Control::start(const Settings* settings, uint count, Factory create, Error& error) {
  assert(count <= kind_count, "too many");
  MutexLocker ml(_lock);
  check_start(settings, count, error);
  Recording* recordings[kind_count];
  uint created = 0;
  while (created < count && !error.is_set() && (recordings[created] = create(settings[created], error)) != nullptr) {
    created++;
  }
  for (uint i = 0; i < created; i++) {
    if (created == count) {
      open(*recordings[i]);
    } else {
      Registry::unpin(recordings[i]);
    }
  }
}

void Control::end_delay(Recording& recording) {
  MutexLocker ml(_lock);
  if (recording.state() == State::delayed) {
    begin_sampling(recording);
  }
}

void Control::stop(Recording& recording) {
  MutexLocker ml(_lock);
  end_sampling(recording);
}

void Control::close(Recording& recording) {
  MutexLocker ml(_lock);
  close_locked(recording);
}

} // namespace heapsampler
