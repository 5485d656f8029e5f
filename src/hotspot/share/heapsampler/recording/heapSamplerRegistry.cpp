// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/recording/heapSamplerRecording.hpp"
#include "heapsampler/recording/heapSamplerRegistry.hpp"

Mutex* HeapSampler::Registry::_lock = nullptr;
HeapSampler::Recording* volatile HeapSampler::Registry::_first = nullptr;

void HeapSampler::Registry::initialize() {
  _lock = new Mutex(Mutex::nosafepoint - 1, "HeapSamplerRegistry_lock");
}

void HeapSampler::Registry::add(Recording* recording) {
  MutexLocker ml(_lock, Mutex::_no_safepoint_check_flag);
  Recording* volatile* link = &_first;
  while (*link != nullptr) {
    link = &(*link)->_next;
  }
  Atomic::release_store(link, recording);
}

void HeapSampler::Registry::pin(Recording* recording) {
  MutexLocker ml(_lock, Mutex::_no_safepoint_check_flag);
  recording->_pins++;
}

void HeapSampler::Registry::unpin(Recording* recording) {
  {
    MutexLocker ml(_lock, Mutex::_no_safepoint_check_flag);
    if (--recording->_pins > 0) {
      return;
    }
    Recording* volatile* link = &_first;
    while (*link != recording) {
      link = &(*link)->_next;
    }
    Atomic::store(link, recording->_next);
  }
  Recording::destroy(recording);
}

HeapSampler::Recording* HeapSampler::Registry::advance(Recording* current) {
  Recording* next;
  {
    MutexLocker ml(_lock, Mutex::_no_safepoint_check_flag);
    next = current == nullptr ? _first : current->_next;
    if (next != nullptr) {
      next->_pins++;
    }
  }
  if (current != nullptr) {
    unpin(current);
  }
  return next;
}

HeapSampler::Registry::Pinned::Pinned(const JvmtiEnv* agent, const char* name) : _recording(nullptr) {
  for_each([&](Recording& recording) {
    const Options& options = recording.options();
    if (!exists() && recording.is_open() && (agent != nullptr ? options.agent == agent : strcmp(options.name, name) == 0)) {
      pin(_recording = &recording);
    }
  });
}

HeapSampler::Registry::Pinned::~Pinned() {
  if (exists()) {
    unpin(_recording);
  }
}
