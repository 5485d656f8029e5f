// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERTHREADFILTER_HPP
#define SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERTHREADFILTER_HPP

#include "utilities/globalDefinitions.hpp"

class JavaThread;

namespace heapsampler {

// The option onlythread. A JavaThread that cannot be running the chosen thread before it next asks here
// gets no sample points at all, and so allocates at full speed.
//
// A virtual thread can come to any carrier. When it resumes, a hook tells Schedule. But the VM does
// not learn of its very first run, so until the chosen thread has been seen, all carriers keep watch.
class ThreadFilter {
  const int64_t _id; // 0 if every thread passes
  volatile bool _was_seen;

public:
  explicit ThreadFilter(uint64_t id) : _id((int64_t)id), _was_seen(false) {}

  bool is_set() const { return _id != 0; }

  // Whether what the current thread has just allocated counts.
  bool passes(JavaThread* thread) const;

  // Whether the thread runs the chosen one now. It is the current thread, or in a handshake.
  bool sees(JavaThread* thread);

  // Whether the current thread needs sample points.
  bool must_watch(JavaThread* thread);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERTHREADFILTER_HPP
