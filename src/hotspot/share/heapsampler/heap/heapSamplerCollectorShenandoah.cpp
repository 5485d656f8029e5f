// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "utilities/macros.hpp"

#if INCLUDE_SHENANDOAHGC

#include "gc/shared/workerThread.hpp"
#include "gc/shenandoah/shenandoahCollectionSet.hpp"
#include "gc/shenandoah/shenandoahEvacOOMHandler.inline.hpp"
#include "gc/shenandoah/shenandoahHeap.inline.hpp"
#include "gc/shenandoah/shenandoahWorkGroup.hpp"
#include "heapsampler/heap/heapSamplerHeapRecording.hpp"

using namespace heapsampler;

// This is a task of its own, because Shenandoah's task for weak roots holds a lock that some
// safepoints need, and so must not give way to them. It takes a worker, which can evacuate quickly.
class HeapSamplerShenandoahTask : public WorkerTask {
  const bool _young_only;
  void (*const _clear_or_update)(oop*);

  void visit(Sample& sample) const {
    _clear_or_update(sample.object_address());
    sample.was_seen_old = sample.object != 0 && ShenandoahHeap::heap()->is_in_old((const void*)sample.object);
  }

public:
  HeapSamplerShenandoahTask(bool young_only, void (*clear_or_update)(oop*)) :
    WorkerTask("Heap Sampler"), _young_only(young_only), _clear_or_update(clear_or_update) {}

  void work(uint worker_id) override {
    if (worker_id != 0) {
      return;
    }
    HeapRecording::for_each([&](HeapRecording& recording) {
      recording.for_each_object_beside_program<ShenandoahEvacOOMScope>(_young_only, [&](Sample& sample) { visit(sample); });
    });
  }
};

void HeapSampler::shenandoah_marking_ended(Collection kind, void (*clear_or_update)(oop*)) {
  if (!Registry::is_empty()) {
    ShenandoahHeap* const heap = ShenandoahHeap::heap();
    // A young cycle may also evacuate some old regions.
    HeapSamplerShenandoahTask task(kind == Collection::young && !heap->collection_set()->has_old_regions(), clear_or_update);
    heap->workers()->run_task(&task);
  }
  collection_ended(kind);
}

#endif // INCLUDE_SHENANDOAHGC
