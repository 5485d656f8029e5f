// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/native/heapSamplerDeferredSamples.hpp"
#include "heapsampler/native/heapSamplerNativeRecording.hpp"
#include "heapsampler/native/heapSamplerOpenRecordings.hpp"
#include "runtime/javaThread.hpp"
#include "runtime/safepointMechanism.inline.hpp"

namespace heapsampler {

static Memory memory(Memory::samples);

// At the default rate, this covers 8 GiB of allocation within one pause.
static const uint32_t most_per_thread = 16 * K;

DeferredSamples::DeferredSamples() : _waiting(memory) {}

bool DeferredSamples::may_exist() {
  return memory.size() > 0;
}

bool DeferredSamples::add(NativeThread& thread, JavaThread* java_thread, const NativeRecording& recording, const NativeSample& sample) {
  assert(java_thread->thread_state() == _thread_in_native, "must process its poll before its stack changes");
  if (thread.deferred == nullptr) {
    void* const place = memory.allocate(sizeof(DeferredSamples));
    if (place == nullptr) {
      return false;
    }
    thread.deferred = ::new (place) DeferredSamples();
    // Only the thread itself disarms it.
    SafepointMechanism::arm_local_poll(java_thread);
  }
  Blocks<Waiting>& waiting = thread.deferred->_waiting;
  return waiting.length() < most_per_thread && waiting.append({recording.id(), sample});
}

void DeferredSamples::take_all(NativeThread& thread, JavaThread* java_thread) {
  DeferredSamples* const deferred = thread.deferred;
  if (deferred == nullptr) {
    return;
  }
  const NativeThread::Inside inside(thread);
  thread.deferred = nullptr;
  deferred->_waiting.for_each([&](const Waiting& waiting) {
    OpenRecordings::if_open(thread, waiting.sample.tag, [&](NativeRecording& recording) {
      if (recording.id() == waiting.recording_id) {
        recording.count_with_stack(waiting.sample, java_thread, thread.lane_hint);
      }
    });
  });
  deferred->~DeferredSamples();
  memory.free(deferred, sizeof(DeferredSamples));
}

} // namespace heapsampler
