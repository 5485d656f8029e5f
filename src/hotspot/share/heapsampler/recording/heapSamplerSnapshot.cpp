// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/recording/heapSamplerSnapshot.hpp"
#include "heapsampler/utilities/heapSamplerBlocking.hpp"

HeapSampler::Snapshot::Snapshot(Recording& recording, Content content) :
  _recording(recording),
  _content(content),
  _memory(Memory::transient),
  _next(nullptr),
  _summary(),
  _name_counts(),
  _first_list_length(0),
  _oldest_garbage(0),
  _copied() {}

HeapSampler::Snapshot::~Snapshot() {
  Blocking::run([&] {
    release(_samples);
    release(_sites);
    release(_survivors);
  });
}

template <typename T>
void HeapSampler::Snapshot::release(Array<T>& array) {
  _memory.free(array._elements, array._capacity * sizeof(T));
  array._elements = nullptr;
  array._capacity = 0;
}

// Leaves room for what the recording gains meanwhile. Zeroing takes the page faults before the lock is.
template <typename T>
bool HeapSampler::Snapshot::reserve(Array<T>& array) {
  if (array._length > array._capacity) {
    release(array);
    const uint32_t capacity = array._length + array._length / 8 + 256;
    array._elements = _memory.allocate_zeroed<T>(capacity);
    array._capacity = array._elements == nullptr ? 0 : capacity;
  }
  return array._length <= array._capacity;
}

const HeapSampler::Blocks<HeapSampler::Sample>& HeapSampler::Snapshot::first_list() const {
  const Samples& samples = _recording._samples;
  return is_live() ? samples.old() : _content == Content::recent_garbage ? samples.garbage().recent() : samples.garbage().subset();
}

// Fixes the moment that the snapshot shows. False if the arrays are too short for it.
bool HeapSampler::Snapshot::measure() {
  _summary = _recording.summary_locked();
  _first_list_length = first_list().length();
  _oldest_garbage = _recording._samples.garbage().oldest_recent();
  _samples._length = _first_list_length + (is_live() ? _recording._samples.young().length() : 0);
  if (_content == Content::live_and_sites) {
    _sites._length = _recording._sites.sites().length();
    _survivors._length = _recording._sites.survivors().length();
  }
  return _samples._length <= _samples._capacity && _sites._length <= _sites._capacity &&
         _survivors._length <= _survivors._capacity;
}

template <typename T>
static void copy_part(const HeapSampler::Blocks<T>& from, T* to, uint32_t length, uint32_t& copied, size_t& bytes) {
  while (copied < length && bytes > 0) {
    const uint32_t count = MIN2(length - copied, uint32_t{HeapSampler::Blocks<T>::block_length});
    memcpy(to + copied, &from[copied], count * sizeof(T));
    copied += count;
    bytes -= MIN2(bytes, count * sizeof(T));
  }
}

// Copies about this many more bytes. True when nothing is left.
bool HeapSampler::Snapshot::copy(size_t bytes) {
  copy_part(first_list(), _samples._elements, _first_list_length, _copied[0], bytes);
  copy_part(_recording._samples.young(), _samples._elements + _first_list_length, _samples._length - _first_list_length,
            _copied[1], bytes);
  copy_part(_recording._sites.sites(), _sites._elements, _sites._length, _copied[2], bytes);
  copy_part(_recording._sites.survivors(), _survivors._elements, _survivors._length, _copied[3], bytes);
  return bytes > 0;
}

bool HeapSampler::Snapshot::take() {
  Mutex* const lock = &_recording._lock;
  _recording.empty_lanes();
  lock->lock_without_safepoint_check();
  while (!measure()) {
    lock->unlock();
    if (!reserve(_samples) || !reserve(_sites) || !reserve(_survivors)) {
      return false;
    }
    lock->lock_without_safepoint_check();
  }
  _next = _recording._snapshots;
  _recording._snapshots = this;
  while (!copy(Thread::current()->is_VM_thread() ? SIZE_MAX : 512 * K)) {
    // The lock is not fair: without a pause this thread would take it again before a waiter woke.
    lock->unlock();
    os::naked_short_nanosleep(10 * 1000);
    lock->lock_without_safepoint_check();
  }
  Snapshot** link = &_recording._snapshots;
  while (*link != this) {
    link = &(*link)->_next;
  }
  *link = _next;
  lock->unlock();
  _name_counts = _recording.names().counts();
  return true;
}
