// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/profile/heapSamplerFiles.hpp"
#include "heapsampler/recording/heapSamplerControl.hpp"
#include "heapsampler/recording/heapSamplerRecording.hpp"
#include "heapsampler/recording/heapSamplerRegistry.hpp"
#include "heapsampler/recording/heapSamplerTimer.hpp"
#include "heapsampler/sampling/heapSamplerSchedule.hpp"
#include "heapsampler/utilities/heapSamplerBlocking.hpp"
#include "logging/log.hpp"

using State = HeapSampler::Recording::State;

static Semaphore control_semaphore(1);

void HeapSampler::Control::begin_sampling(Recording& recording) {
  recording.start_clocks();
  Schedule::add(&recording);
  recording.set_state(State::running);
  log_info(heapsampler)("Started recording \"%s\" with a sample per " UINT64_FORMAT " bytes",
                        recording.options().name, recording.options().rate);
}

void HeapSampler::Control::end_sampling(Recording& recording) {
  if (recording.state() == State::running) {
    Schedule::remove(&recording);
  }
  if (recording.state() == State::running || recording.state() == State::delayed) {
    recording.set_state(State::stopped);
    log_info(heapsampler)("Stopped recording \"%s\"", recording.options().name);
  }
}

void HeapSampler::Control::close_locked(Recording& recording) {
  if (recording.is_open()) {
    end_sampling(recording);
    recording.set_state(State::closed);
    log_info(heapsampler)("Closed recording \"%s\"", recording.options().name);
    Registry::unpin(&recording);
  }
}

void HeapSampler::Control::start(const Options& options, Error& error) {
  Blocking::Locker locker(control_semaphore);
  Recording* recording;
  {
    const Registry::Pinned previous(options.agent, options.name);
    uint open = 0;
    Registry::for_each([&](Recording& other) { open += other.is_open(); });
    if (previous.exists() && options.agent == nullptr && previous->state() != State::stopped) {
      return error.set(Error::state, "Recording \"%s\" is already running. Stop it first, or choose another name.", options.name);
    }
    if (!previous.exists() && open == max_recordings) {
      return error.set(Error::state, "There are already %u recordings, which is the limit. Close one first.", open);
    }
    Files::check_at_start(options, error);
    if (!error.is_set() && options.needs_timer()) {
      Timer::start(error);
    }
    if (error.is_set()) {
      return;
    }
    recording = Recording::create(options);
    if (recording == nullptr) {
      return error.set(Error::memory, "There is no memory for another recording. Close one, or raise -XX:HeapSamplingMaxMemory.");
    }
    if (previous.exists()) {
      close_locked(*previous);
    }
  }
  if (options.delay_nanos > 0) {
    recording->set_state(State::delayed);
  } else {
    begin_sampling(*recording);
  }
  Timer::wake();
}

void HeapSampler::Control::end_delay(Recording& recording) {
  Blocking::Locker locker(control_semaphore);
  if (recording.state() == State::delayed) {
    begin_sampling(recording);
  }
}

void HeapSampler::Control::stop(Recording& recording) {
  Blocking::Locker locker(control_semaphore);
  end_sampling(recording);
}

void HeapSampler::Control::close(Recording& recording) {
  Blocking::Locker locker(control_semaphore);
  close_locked(recording);
}
