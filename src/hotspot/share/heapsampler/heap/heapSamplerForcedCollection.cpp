// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "gc/shared/collectedHeap.hpp"
#include "gc/shared/concurrentGCBreakpoints.hpp"
#include "gc/shared/gc_globals.hpp"
#include "heapsampler/heap/heapSamplerCycles.hpp"
#include "heapsampler/heap/heapSamplerForcedCollection.hpp"
#include "heapsampler/utilities/heapSamplerLocks.hpp"
#include "memory/universe.hpp"
#include "runtime/interfaceSupport.inline.hpp"
#include "runtime/mutexLocker.hpp"
#include "runtime/threadSMR.hpp"
#include "runtime/vmThread.hpp"
#if INCLUDE_G1GC
#include "gc/g1/g1VMOperations.hpp"
#endif

namespace heapsampler {

const char* ForcedCollection::obstacle_at_exit() {
  {
    MutexLocker ml(ConcurrentGCBreakpoints::monitor());
    if (ConcurrentGCBreakpoints::is_controlled()) {
      return "a test controls the collector";
    }
  }
  // Some collectors wait for every thread to leave its JNI critical section, which a daemon may never do.
  JavaThread* const current = JavaThread::current();
  int patience_millis = 1000;
  for (JavaThreadIteratorWithHandle threads; JavaThread* const thread = threads.next();) {
    while (thread->in_critical_atomic()) {
      if (patience_millis-- == 0) {
        return "a thread stays in a JNI critical section";
      }
      ThreadBlockInVM blocked(current);
      os::naked_short_sleep(1);
    }
  }
  return nullptr;
}

#if INCLUDE_G1GC
// Concurrent marking takes every young object as alive, also one that only a dead old object holds.
// So a young collection, whose tenuring threshold is 0 for a dump, first makes them all old.
static void g1_tenure_survivors() {
  // A request is dropped if another collection gets in first.
  for (int attempt = 0; attempt < 10; attempt++) {
    VM_G1CollectForAllocation young(0 /* word_size */, Universe::heap()->total_collections(), GCCause::_heap_sampler);
    VMThread::execute(&young);
    if (young.gc_succeeded()) {
      return;
    }
  }
}
#endif // INCLUDE_G1GC

const char* ForcedCollection::run(bool at_exit) {
  assert_java_thread_in_vm();
  if (UseEpsilonGC) {
    return "Epsilon does not collect";
  }
  if (const char* const obstacle = at_exit ? obstacle_at_exit() : nullptr) {
    return obstacle;
  }
  // At exit nobody minds a pause, so G1 gets a cause that it answers with a full collection.
  const GCCause::Cause cause = at_exit && UseG1GC ? GCCause::_heap_inspection : GCCause::_heap_sampler;
  const uint32_t before = Cycles::last_begun();
  auto has_collected = [&] { return Cycles::is_later(Cycles::last_whole_heap(), before); };
  // A request can be answered by a cycle that was already running, or by one that is abandoned.
  for (int attempt = 0; attempt < 3 && !has_collected(); attempt++) {
    G1GC_ONLY(if (UseG1GC && !at_exit) g1_tenure_survivors();)
    Universe::heap()->collect(cause);
  }
  return has_collected() ? nullptr : "the collector declined";
}

bool ForcedCollection::is_concurrent() {
  return UseG1GC || UseZGC SHENANDOAHGC_ONLY(|| (UseShenandoahGC && strcmp(ShenandoahGCMode, "passive") != 0));
}

} // namespace heapsampler
