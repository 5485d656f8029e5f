// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/output/heapSamplerOutputs.hpp"
#include "heapsampler/output/heapSamplerTimer.hpp"
#include "heapsampler/output/heapSamplerTriggers.hpp"
#include "heapsampler/recording/heapSamplerControl.hpp"
#include "heapsampler/utilities/heapSamplerAlarm.hpp"
#include "runtime/nonJavaThread.hpp"

namespace heapsampler {

// Each of these does what is due, and returns when the next thing will be.

static jlong serve_duration(Recording& recording, const Recording::Moment& moment) {
  if (recording.settings().duration_nanos == 0 || moment.state != Recording::State::running) {
    return Alarm::never;
  }
  const jlong end = moment.start_nanos + recording.settings().duration_nanos;
  if (end > moment.now_nanos) {
    return end;
  }
  Control::stop(recording);
  return Alarm::never;
}

static jlong serve_interval(Recording& recording, const Recording::Moment& moment) {
  const jlong interval = recording.settings().interval_nanos;
  if (interval == 0) {
    return Alarm::never;
  }
  jlong& due = Outputs::of(recording).series.next_nanos();
  if (due != 0 && due <= moment.now_nanos) {
    Triggers::at_interval(recording);
  }
  // Moments that a slow write has missed are not made up for.
  if (due == 0 || due <= moment.now_nanos) {
    due = moment.start_nanos + ((os::javaTimeNanos() - moment.start_nanos) / interval + 1) * interval;
  }
  return due;
}

static jlong serve(Recording& recording) {
  if (recording.state() == Recording::State::delayed) {
    const jlong start = recording.created_nanos() + recording.settings().delay_nanos;
    if (start > os::javaTimeNanos()) {
      return start;
    }
    Control::end_delay(recording);
  }
  const Recording::Moment moment = recording.moment();
  const jlong end = serve_duration(recording, moment);
  return MIN3(end, serve_interval(recording, moment), recording.serve());
}

static volatile bool is_stopped = false;

class TimerThread : public NamedThread {
  Mutex _work_lock;
  Alarm _alarm;

  void run() override {
    for (;;) {
      jlong next = Alarm::never;
      {
        MutexLocker ml(&_work_lock);
        if (!Atomic::load(&is_stopped)) {
          Registry::for_each([&](Recording& recording) {
            if (recording.is_open() && recording.settings().needs_timer()) {
              next = MIN2(next, serve(recording));
            }
          });
        }
      }
      _alarm.sleep_until(next);
    }
  }

public:
  TimerThread() : _work_lock(Rank::timer(), "HeapSamplerTimer_lock"), _alarm("HeapSamplerTimerAlarm_lock") {
    set_name("Heap Sampler Timer");
  }

  void wake() { _alarm.wake(); }
  void wait_for_work_to_end() { MutexLocker ml(&_work_lock); }
};

static TimerThread* volatile instance = nullptr;

void Timer::start(Error& error) {
  Control::assert_locked();
  if (instance == nullptr) {
    TimerThread* const thread = new TimerThread();
    if (!os::create_thread(thread, os::os_thread)) {
      delete thread;
      return error.set(Error::memory, "Cannot create the thread that delay, duration, interval and event=native need.");
    }
    Atomic::release_store_fence(&instance, thread);
    os::start_thread(thread);
  }
}

void Timer::wake() {
  if (TimerThread* const thread = Atomic::load_acquire(&instance)) {
    thread->wake();
  }
}

void Timer::stop() {
  Atomic::release_store_fence(&is_stopped, true);
  if (TimerThread* const thread = Atomic::load_acquire(&instance)) {
    thread->wait_for_work_to_end();
  }
}

} // namespace heapsampler
