// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "gc/shared/collectedHeap.hpp"
#include "heapsampler/heap/heapSamplerAutoGc.hpp"
#include "heapsampler/heap/heapSamplerForcedCollection.hpp"
#include "heapsampler/heap/heapSamplerSnapshot.hpp"
#include "heapsampler/utilities/heapSamplerBlocking.hpp"
#include "logging/log.hpp"
#include "memory/iterator.hpp"
#include "memory/universe.hpp"
#include "runtime/vmThread.hpp"

namespace heapsampler {

jlong AutoGc::_spent_nanos = 0;
jlong AutoGc::_last_cost_nanos = 0;

// The budget is 1% of the CPU time that the JVM has used, or of one processor if that is more.
bool AutoGc::is_affordable() {
  double real_seconds = 0;
  double user_seconds = 0;
  double system_seconds = 0;
  os::getTimesSecs(&real_seconds, &user_seconds, &system_seconds);
  const jlong budget = (jlong)(MAX2(os::elapsedTime(), user_seconds + system_seconds) * NANOSECS_PER_SEC / 100);
  // Until a cycle has been measured, assume a nanosecond for each byte, which is what marking small objects takes.
  const jlong expected = _last_cost_nanos > 0 ? _last_cost_nanos : (jlong)Universe::heap()->used_at_last_gc();
  // This much of a cycle may be paid off afterwards, so that a small heap gets its first verdict at once.
  const jlong credit = 250 * NANOSECS_PER_MILLISEC;
  return _spent_nanos + MAX2<jlong>(expected - credit, 0) <= budget;
}

bool AutoGc::is_needed(HeapRecording& recording) {
  Snapshot snapshot(recording, Snapshot::Content::live);
  bool is_needed = false;
  Blocking::run([&] { is_needed = snapshot.take() && has_much_unexamined(snapshot); });
  return is_needed;
}

bool AutoGc::has_much_unexamined(const Snapshot& snapshot) {
  const HeapRecording::Summary& summary = snapshot.summary();
  const uint64_t rate = snapshot.recording().settings().rate;
  const jlong elapsed = summary.now_nanos - summary.start_nanos;
  const jlong last_third = summary.now_nanos - elapsed / 3;
  double reachable = 0;
  double unexamined = 0;
  for (uint32_t i = 0; i < snapshot.sample_count(); i++) {
    const Sample& sample = snapshot.sample(i);
    const double bytes = sample.weight(rate) * (double)sample.bytes();
    if (summary.samples.is_reachable(sample)) {
      reachable += bytes;
    } else if (snapshot.age_of(sample) > 0 || snapshot.time_of(sample) < last_third) {
      // The next young collection sorts out the rest, unless the program allocates so little that none comes.
      unexamined += bytes;
    }
  }
  // Less than this is too little for a verdict to rest on.
  const double least_bytes = MAX2(4.0 * (double)rate, 1.0 * M);
  const bool is_stale = summary.samples.whole_heap_collections == 0 || summary.samples.last_whole_heap.began_nanos < last_third;
  return unexamined >= least_bytes && (is_stale || unexamined >= reachable / 4);
}

// Of all threads that work for a collection. It includes any young collections meanwhile, which errs on the safe side.
static jlong collecting_cpu_nanos() {
  class Sum : public ThreadClosure {
  public:
    jlong nanos = 0;
    void do_thread(Thread* thread) override { nanos += MAX2<jlong>(os::thread_cpu_time(thread), 0); }
  } sum;
  Universe::heap()->gc_threads_do(&sum);
  sum.do_thread(VMThread::vm_thread());
  sum.do_thread(Thread::current());
  return sum.nanos;
}

void AutoGc::collect() {
  const jlong before = collecting_cpu_nanos();
  ForcedCollection::run(false /* at_exit */);
  _last_cost_nanos = MAX2<jlong>(collecting_cpu_nanos() - before, 1);
  _spent_nanos += _last_cost_nanos;
  log_info(heapsampler)("Ran a cycle for autogc, in %.1f ms of CPU time", (double)_last_cost_nanos / NANOSECS_PER_MILLISEC);
}

jlong AutoGc::serve(HeapRecording& recording) {
  const Recording::Moment moment = recording.moment();
  if (moment.now_nanos < _next_nanos) {
    return _next_nanos;
  }
  if (_next_nanos != 0 && is_affordable() && is_needed(recording)) {
    collect();
  }
  // It looks a fifth of a period before each periodic file, so that the file shows the cycle.
  const jlong interval = recording.settings().interval_nanos;
  const jlong period = interval == 0 ? 10 * NANOSECS_PER_SEC : MAX2<jlong>(interval, NANOSECS_PER_SEC / 2);
  const jlong phase = moment.start_nanos - period / 5;
  return _next_nanos = phase + ((os::javaTimeNanos() - phase) / period + 1) * period;
}

} // namespace heapsampler
