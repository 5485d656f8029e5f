// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERREGISTRY_HPP
#define SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERREGISTRY_HPP

#include "memory/allocation.hpp"
#include "memory/allStatic.hpp"
#include "runtime/atomic.hpp"
#include "utilities/globalDefinitions.hpp"

class JvmtiEnv;
class Mutex;

namespace heapsampler {

class Recording;

// The list of all recordings that exist. A closed recording stays in it while something
// has it pinned, since it must still hear of collections and of unloading.
class Registry : AllStatic {
  static Mutex* _lock;
  static Recording* volatile _first;

  // Pins the recording that follows `current`, or the first one, and unpins `current`.
  static Recording* advance(Recording* current);

public:
  // A recording's place in the list. Guarded by the registry's lock.
  class Entry {
    friend class Registry;
    Recording* volatile _next = nullptr;
    uint _pins = 1;
  };

  static void initialize();
  static bool is_initialized() { return _lock != nullptr; }

  static bool is_empty() { return Atomic::load_acquire(&_first) == nullptr; }
  // Leaves the recording with one pin.
  static void add(Recording* recording);
  static void pin(Recording* recording);
  // The last unpin frees the recording.
  static void unpin(Recording* recording);

  // Calls f(recording), oldest first, with no lock held.
  template <typename F>
  static void for_each(F f) {
    if (!is_empty()) {
      for (Recording* recording = advance(nullptr); recording != nullptr; recording = advance(recording)) {
        f(*recording);
      }
    }
  }

  // Holds an open recording, or none if there is no such.
  class Pinned : public StackObj {
    Recording* _recording;

  public:
    // Finds the one of an agent's environment, or else the one with this name.
    Pinned(const JvmtiEnv* agent, const char* name);
    ~Pinned();
    NONCOPYABLE(Pinned);

    bool exists() const { return _recording != nullptr; }
    Recording& operator*() const { return *_recording; }
    Recording* operator->() const { return _recording; }
  };
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERREGISTRY_HPP
