// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERLOCKS_HPP
#define SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERLOCKS_HPP

#include "memory/allStatic.hpp"
#include "runtime/mutex.hpp"
#include "utilities/macros.hpp"

namespace heapsampler {

// The sampler's locks, outermost first. A thread may take only a lock that is listed after all that it
// holds. HotSpot checks that for each Mutex by its rank, and the two other kinds have asserts of their own.
//
//   Blocking::Lock   Held while Java code runs or a library loads, which no Mutex may be.
//   timer            Held by the timer's thread while it works.
//   control          Held while a recording starts, stops or closes, and so across a handshake.
//   ---------------- No lock below this line is held across a check for a safepoint. ----------------
//   alarm            A sleeping thread of the sampler waits on it.
//   a lane           A spin lock, since a Mutex would take three atomic instructions for each sample.
//   recording, names Each guards some of one recording's tables. They are never held together.
//   frame_cache      Also taken when code is freed, and so ranked below CodeCache_lock.
//   registry         The same.
//   any other SpinLock  For what threads that HotSpot does not know may touch. No lock is taken under one,
//                    but for a stripe of the AddressTable under any of the others.
class Rank : AllStatic {
public:
  static Mutex::Rank timer()       { return Mutex::safepoint; }
  static Mutex::Rank control()     { return Mutex::safepoint - 1; }
  static Mutex::Rank alarm()       { return Mutex::nosafepoint; }
  static Mutex::Rank recording()   { return Mutex::nosafepoint - 1; }
  static Mutex::Rank names()       { return Mutex::nosafepoint - 1; }
  static Mutex::Rank frame_cache() { return Mutex::nosafepoint - 3; }
  static Mutex::Rank registry()    { return Mutex::nosafepoint - 3; }
};

#ifdef ASSERT

// For code that reads objects, classes or the thread's own stack, which a safepoint could change.
void assert_java_thread_in_vm();

// The same, for code that the VM thread may also run in a pause.
void assert_objects_stay_put();

// For code that waits for a disk, or whose time grows with the size of a recording.
void assert_holds_up_no_safepoint();

// For taking one of the locks that have no rank.
void assert_holds_no_nosafepoint_lock();

#else

inline void assert_java_thread_in_vm() {}
inline void assert_objects_stay_put() {}
inline void assert_holds_up_no_safepoint() {}
inline void assert_holds_no_nosafepoint_lock() {}

#endif // ASSERT

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERLOCKS_HPP
