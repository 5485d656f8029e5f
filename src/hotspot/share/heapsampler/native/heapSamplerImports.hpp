// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERIMPORTS_HPP
#define SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERIMPORTS_HPP

#include "memory/allStatic.hpp"
#include "utilities/globalDefinitions.hpp"

// Elsewhere a native recording sees only Unsafe and metaspace.
#if defined(LINUX) && (defined(AMD64) || defined(AARCH64))
#define HEAPSAMPLER_REDIRECTS_IMPORTS 1
#define IMPORTS_ONLY
#define IMPORTS_ONLY_OR(result)
#else
#define HEAPSAMPLER_REDIRECTS_IMPORTS 0
#define IMPORTS_ONLY {}
#define IMPORTS_ONLY_OR(result) { return result; }
#endif

namespace heapsampler {

// A library calls malloc through a slot in its own memory, which the dynamic linker has filled in. This class
// points those slots to Forwarders while a native recording is open. It leaves out the JVM's own.
//
// All of these may wait for the linker's lock.
class Imports : AllStatic {
public:
  // For Control's thread. Doing either twice does no harm.
  static void redirect() IMPORTS_ONLY;
  static void restore() IMPORTS_ONLY;

  // Redirects the slots of new libraries, and those that the linker or another profiler has written since.
  static void keep_up() IMPORTS_ONLY;

  // A look-up is the first sign that a library has been loaded. It also reaches a function past all slots, so these
  // two give a forwarder in its place. The first gives 0 if the real dlsym is to answer.
  static uintptr_t before_dlsym(void* handle, const char* name, uint source);
  // It does so even with no recording, since FFM keeps the result for good.
  static void* after_look_up_by_jvm(const char* name, void* address) IMPORTS_ONLY_OR(address);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERIMPORTS_HPP
