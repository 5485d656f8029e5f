// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERSTACKACCESS_HPP
#define SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERSTACKACCESS_HPP

#include "memory/allocation.hpp"

class JavaThread;

namespace heapsampler {

// Finds out whether the current thread, which is in a hook, can walk its Java stack. While that is so, it is in the VM.
//
// A thread that enters the VM in the usual way waits for any safepoint. This one must not: the library that called
// malloc may hold a lock which that safepoint is itself waiting for. So it enters only if nothing is pending.
class StackAccess : public StackObj {
public:
  enum Kind {
    now,
    later,   // see DeferredSamples
    none,    // the thread has no Java stack, or none that can be walked
    jvms_own // the allocation is on behalf of the JVM, and is left out
  };

private:
  JavaThread* _thread = nullptr;
  bool _has_entered = false;
  Kind _kind;

  Kind find_kind(bool is_metadata);
  bool try_to_enter();
  void leave();

public:
  // Metadata is allocated in the VM, and everything else outside it.
  explicit StackAccess(bool is_metadata) { _kind = find_kind(is_metadata); }
  ~StackAccess() { leave(); }
  NONCOPYABLE(StackAccess);

  Kind kind() const { return _kind; }
  // For `now` and `later`.
  JavaThread* thread() const { return _thread; }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERSTACKACCESS_HPP
