// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/recording/heapSamplerRecording.hpp"
#include "heapsampler/recording/heapSamplerRegistry.hpp"
#include "heapsampler/utilities/heapSamplerLocks.hpp"
#include "runtime/mutexLocker.hpp"

namespace heapsampler {

Mutex* Registry::_lock = nullptr;
Recording* volatile Registry::_first = nullptr;

void Registry::initialize() {
  _lock = new Mutex(Rank::registry(), "HeapSamplerRegistry_lock");
}

void Registry::add(Recording* recording) {
  MutexLocker ml(_lock, Mutex::_no_safepoint_check_flag);
  Recording* volatile* link = &_first;
  while (*link != nullptr) {
    link = &(*link)->_next;
  }
  Atomic::release_store(link, recording);
}

void Registry::pin(Recording* recording) {
  MutexLocker ml(_lock, Mutex::_no_safepoint_check_flag);
  assert(recording->_pins > 0, "may have been freed");
  recording->_pins++;
}

void Registry::unpin(Recording* recording) {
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
  delete recording;
}

Recording* Registry::advance(Recording* current) {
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

Registry::Pinned::Pinned(const JvmtiEnv* agent, const char* name) : _recording(nullptr) {
  for_each([&](Recording& recording) {
    const Settings& settings = recording.settings();
    if (!exists() && recording.is_open() && (agent != nullptr ? settings.agent == agent : strcmp(settings.name, name) == 0)) {
      pin(_recording = &recording);
    }
  });
}

Registry::Pinned::~Pinned() {
  if (exists()) {
    unpin(_recording);
  }
}

} // namespace heapsampler
