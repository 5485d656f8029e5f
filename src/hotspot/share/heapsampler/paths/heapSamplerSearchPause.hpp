// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERSEARCHPAUSE_HPP
#define SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERSEARCHPAUSE_HPP

#include "memory/allStatic.hpp"
#include "runtime/os.hpp"
#include "runtime/vmOperation.hpp"
#include "runtime/vmThread.hpp"

namespace heapsampler {

// Stops all Java threads for a search. A Java thread that asks must be in the VM.
class SearchPause : AllStatic {
public:
  // Calls f(start_nanos) on the VM thread, and waits for it.
  template <typename F>
  static void run(F f) {
    class Operation : public VM_Operation {
      F& _f;

    public:
      explicit Operation(F& f) : _f(f) {}
      VMOp_Type type() const override { return VMOp_HeapSamplerPaths; }
      void doit() override { _f(os::javaTimeNanos()); }
    } operation(f);
    VMThread::execute(&operation);
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERSEARCHPAUSE_HPP
