// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/profile/heapSamplerDump.hpp"
#include "heapsampler/recording/heapSamplerControl.hpp"
#include "heapsampler/recording/heapSamplerRecording.hpp"
#include "heapsampler/recording/heapSamplerRegistry.hpp"
#include "heapsampler/recording/heapSamplerTimer.hpp"
#include "heapsampler/utilities/heapSamplerBlocking.hpp"
#include "runtime/nonJavaThread.hpp"

class HeapSamplerThread : public NamedThread {
  using Recording = HeapSampler::Recording;

  Monitor _monitor;
  bool _woken;

  // Does what is due, and returns when the next thing will be.
  static jlong serve(Recording& recording) {
    const HeapSampler::Options& options = recording.options();
    if (recording.state() == Recording::State::delayed) {
      const jlong start = recording.created_nanos() + options.delay_nanos;
      if (start > os::javaTimeNanos()) {
        return start;
      }
      HeapSampler::Control::end_delay(recording);
    }
    const Recording::Summary summary = recording.summary();
    jlong next = max_jlong;
    if (options.duration_nanos > 0 && summary.state == Recording::State::running) {
      next = summary.start_nanos + options.duration_nanos;
      if (next <= summary.now_nanos) {
        HeapSampler::Control::stop(recording);
        next = max_jlong;
      }
    }
    if (options.interval_nanos > 0) {
      jlong& due = recording.series().next_nanos();
      if (due != 0 && due <= summary.now_nanos) {
        HeapSampler::Dump::periodically(recording);
      }
      // Moments that a slow write has missed are not made up for.
      if (due == 0 || due <= summary.now_nanos) {
        const jlong elapsed = os::javaTimeNanos() - summary.start_nanos;
        due = summary.start_nanos + (elapsed / options.interval_nanos + 1) * options.interval_nanos;
      }
      next = MIN2(next, due);
    }
    return next;
  }

  void run() override {
    for (;;) {
      jlong next = max_jlong;
      {
        HeapSampler::Blocking::Locker locker(work);
        if (Atomic::load(&is_stopped)) {
          return;
        }
        HeapSampler::Registry::for_each([&](Recording& recording) {
          if (recording.is_open() && recording.options().needs_timer()) {
            next = MIN2(next, serve(recording));
          }
        });
      }
      MonitorLocker ml(&_monitor, Mutex::_no_safepoint_check_flag);
      const jlong now = os::javaTimeNanos();
      if (!_woken && next > now) {
        ml.wait(next == max_jlong ? 0 : (next - now) / NANOSECS_PER_MILLISEC + 1);
      }
      _woken = false;
    }
  }

public:
  static HeapSamplerThread* volatile instance;
  static Semaphore work;
  static volatile bool is_stopped;

  HeapSamplerThread() : _monitor(Mutex::nosafepoint, "HeapSamplerTimer_lock"), _woken(false) {
    set_name("Heap Sampler Timer");
  }

  void wake() {
    MonitorLocker ml(&_monitor, Mutex::_no_safepoint_check_flag);
    _woken = true;
    ml.notify();
  }
};

HeapSamplerThread* volatile HeapSamplerThread::instance = nullptr;
Semaphore HeapSamplerThread::work(1);
volatile bool HeapSamplerThread::is_stopped = false;

void HeapSampler::Timer::start(Error& error) {
  if (HeapSamplerThread::instance == nullptr) {
    HeapSamplerThread* const thread = new HeapSamplerThread();
    if (!os::create_thread(thread, os::os_thread)) {
      delete thread;
      return error.set(Error::memory, "Cannot create the thread that delay, duration and interval need.");
    }
    Atomic::release_store(&HeapSamplerThread::instance, thread);
    os::start_thread(thread);
  }
}

void HeapSampler::Timer::wake() {
  if (HeapSamplerThread* const thread = Atomic::load_acquire(&HeapSamplerThread::instance)) {
    thread->wake();
  }
}

void HeapSampler::Timer::stop() {
  Atomic::store(&HeapSamplerThread::is_stopped, true);
  Blocking::Locker locker(HeapSamplerThread::work);
}
