// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/heap/heapSamplerHeapRecording.hpp"
#include "heapsampler/heap/heapSamplerObjectPointers.inline.hpp"
#include "memory/iterator.hpp"
#include "runtime/safepoint.hpp"

// The hooks that all collectors use, and those for work in a pause. What ZGC and Shenandoah do beside
// the program is in a file for each.

using namespace heapsampler;

void HeapSampler::collection_began(Collection kind) {
  Cycles::begin(kind);
}

void HeapSampler::collection_ended(Collection kind) {
  Cycles::end(kind, [&](Cycle cycle) {
    HeapRecording::for_each([&](HeapRecording& recording) { recording.collection_ended(kind, cycle); });
  });
}

HeapSampler::Pause::Pause(Collection kind) : _kind(kind) {
  collection_began(kind);
  Cycles::enter_pause(kind);
}

HeapSampler::Pause::~Pause() {
  collection_ended(_kind);
  Cycles::leave_pause();
}

void HeapSampler::weak_oops_do(BoolObjectClosure* is_alive, OopClosure* keep_alive) {
  HeapRecording::for_each([&](HeapRecording& recording) {
    recording.for_each_object(Cycles::is_in_young_pause(), [&](Sample& sample) {
      if (ObjectPointers::may_be_reclaimed_eagerly(sample)) {
        // It does not move, and ObjectPointers::is_dead() will see whether it was freed.
      } else if (is_alive->do_object_b(cast_to_oop(sample.object))) {
        keep_alive->do_oop(sample.object_address());
      } else {
        sample.object = 0;
      }
    });
  });
}

void HeapSampler::oops_do(OopClosure* closure) {
  HeapRecording::for_each([&](HeapRecording& recording) {
    recording.for_each_object(false /* young_only */, [&](Sample& sample) { closure->do_oop(sample.object_address()); });
  });
}
