// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "gc/shared/collectedHeap.hpp"
#include "gc/shared/concurrentGCBreakpoints.hpp"
#include "gc/shared/gcHeapSummary.hpp"
#include "heapsampler/recording/heapSamplerRecording.hpp"
#include "heapsampler/recording/heapSamplerRegistry.hpp"
#include "heapsampler/tables/heapSamplerCollector.inline.hpp"
#include "memory/iterator.hpp"
#include "memory/universe.hpp"
#include "oops/access.inline.hpp"
#include "runtime/interfaceSupport.inline.hpp"
#include "runtime/mutexLocker.hpp"
#include "runtime/safepoint.hpp"
#include "runtime/threadSMR.hpp"
#include "runtime/vmThread.hpp"
#if INCLUDE_G1GC
#include "gc/g1/g1VMOperations.hpp"
#endif
#if INCLUDE_ZGC
#include "gc/z/zBarrier.inline.hpp"
#endif

volatile uint32_t HeapSampler::Collector::_epoch = 0;
HeapSampler::Collector::Cycle HeapSampler::Collector::_running[2] = {};
bool HeapSampler::Collector::_in_partial_pause = false;
bool HeapSampler::Collector::_in_young_pause = false;
volatile uint32_t HeapSampler::Collector::_last_whole_heap = 0;

void HeapSampler::collection_began(Collection kind) {
  assert_at_safepoint();
  const uint32_t next = Collector::epoch() + 1;
  Atomic::store(&Collector::_epoch, MAX2(next, 1u));
  Collector::running(kind) = {Collector::epoch(), os::javaTimeMillis(), os::javaTimeNanos()};
}

void HeapSampler::collection_ended(Collection kind) {
  const Collector::Cycle cycle = Collector::running(kind);
  Collector::running(kind) = {};
  Registry::for_each([&](Recording& recording) { recording.collection_ended(kind, cycle); });
  if (kind == Collection::whole_heap && cycle.number != 0) {
    Atomic::release_store(&Collector::_last_whole_heap, cycle.number);
  }
}

HeapSampler::Pause::Pause(Collection kind) : _kind(kind) {
  collection_began(kind);
  Collector::_in_partial_pause = kind != Collection::whole_heap;
  Collector::_in_young_pause = kind == Collection::young;
}

HeapSampler::Pause::~Pause() {
  collection_ended(_kind);
  Collector::_in_partial_pause = false;
  Collector::_in_young_pause = false;
}

void HeapSampler::weak_oops_do(BoolObjectClosure* is_alive, OopClosure* keep_alive) {
  assert_at_safepoint();
  Registry::for_each([&](Recording& recording) {
    recording.empty_lanes();
    recording.for_each_object(Collector::_in_young_pause, [&](Sample& sample) {
      if (Collector::may_be_reclaimed_eagerly(sample)) {
        // It does not move, and Collector::is_dead() will see whether it was freed.
      } else if (is_alive->do_object_b(cast_to_oop(sample.object))) {
        keep_alive->do_oop(sample.object_address());
      } else {
        sample.object = 0;
      }
    });
  });
}

void HeapSampler::oops_do(OopClosure* closure) {
  assert_at_safepoint();
  Registry::for_each([&](Recording& recording) {
    recording.empty_lanes();
    recording.for_each_object(false /* young_only */, [&](Sample& sample) { closure->do_oop(sample.object_address()); });
  });
}

oop HeapSampler::Collector::peek(Sample& sample) {
  assert_at_safepoint();
  if (sample.object == 0) {
    return nullptr;
  }
  ZGC_ONLY(if (UseZGC) return to_oop(ZBarrier::load_barrier_on_oop_field((volatile zpointer*)&sample.object));)
  return NativeAccess<ON_PHANTOM_OOP_REF | AS_NO_KEEPALIVE>::oop_load(sample.object_address());
}

const char* HeapSampler::Collector::obstacle_to_exit_collection() {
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

const char* HeapSampler::Collector::collect(bool at_exit) {
  if (UseEpsilonGC) {
    return "Epsilon does not collect";
  }
  if (const char* const obstacle = at_exit ? obstacle_to_exit_collection() : nullptr) {
    return obstacle;
  }
  // At exit nobody minds a pause, so G1 gets a cause that it answers with a full collection.
  const GCCause::Cause cause = at_exit && UseG1GC ? GCCause::_heap_inspection : GCCause::_heap_sampler;
  const uint32_t before = epoch();
  auto has_collected = [&] { return (int32_t)(Atomic::load_acquire(&_last_whole_heap) - before) > 0; };
  // A request can be answered by a cycle that was already running, or by one that is abandoned.
  for (int attempt = 0; attempt < 3 && !has_collected(); attempt++) {
    G1GC_ONLY(if (UseG1GC && !at_exit) g1_tenure_survivors();)
    Universe::heap()->collect(cause);
  }
  return has_collected() ? nullptr : "the collector declined";
}

bool HeapSampler::Collector::collects_concurrently() {
  return UseG1GC || UseZGC SHENANDOAHGC_ONLY(|| (UseShenandoahGC && strcmp(ShenandoahGCMode, "passive") != 0));
}

const char* HeapSampler::Collector::name() {
  return UseZGC ? "ZGC" : Universe::heap()->name();
}

void HeapSampler::Collector::address_range(uintptr_t& start, size_t& size) {
#if INCLUDE_ZGC
  if (UseZGC) {
    start = ZAddressHeapBase;
    size = ZAddressOffsetMax;
    return;
  }
#endif
  const VirtualSpaceSummary space = Universe::heap()->create_heap_space_summary();
  start = p2i(space.start());
  size = space.reserved_size();
}
