// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_HEAPSAMPLERWALKER_HPP
#define SHARE_HEAPSAMPLER_HEAPSAMPLERWALKER_HPP

#include "classfile/javaClasses.hpp"
#include "heapsampler/heapSamplerFrameCache.hpp"
#include "heapsampler/heapSamplerNames.hpp"
#include "runtime/vframe.inline.hpp"

// Finds the current thread's stack as frame ids, and how much of it is unchanged since
// this walker's last one. It belongs to a lane, whose lock the caller holds.
//
// The portable walk is a vframeStream. The fast walk (heapSamplerWalkerFast.cpp) follows
// physical frames by itself, and gives way to the portable one for anything unusual.
class HeapSampler::Walker {
  using Entry = FrameCache::Entry;
  using Kind = FrameCache::Kind;

  // A physical frame.
  struct Step {
    intptr_t* sp;    // unextended
    address pc;
    intptr_t* fp;    // meaningful only in interpreted frames and call stubs
    uint64_t key;
    uint16_t depth;  // Java frames from the root up to and including this one
    uint16_t frame_words;
    uint16_t original_pc_offset;
    Kind kind;
    bool caller_follows_from_pc; // this frame and its caller are plain compiled ones
  };

  static volatile uint _global_epoch;

  Names& _names;
  FrameCache _cache;
  const uint _max_depth;
  uint _epoch;

  // The last stack, outermost frame first. _hashes[i] covers the frames below i.
  uint _depth;
  uint _unchanged;
  uint32_t _frames[max_depth + 1];
  uint64_t _hashes[max_depth + 2];

  // The frames that this walk has found, innermost first. Entries are copied whole, hence the slack.
  uint _found_count;
  uint32_t _found[max_depth + 1 + UINT8_MAX];
  bool _found_other;
  Entry _uncached;

  // The physical frames of the last stack, outermost first. A walk notes new ones from the far end.
  static const int max_steps = max_depth + 32;
  int _step_count;
  Step _steps[max_steps];

  void walk_portably(JavaThread* thread);
  void commit(uint kept);

  bool walk_fast(JavaThread* thread);
  bool walk_frozen(JavaThread* thread);
  bool walk_mixed_chunk(stackChunkOop chunk);
  const Entry* decode(address pc);
  const Entry* decode(Method* method, address bcp, uint64_t key);
  const Entry* remember(Entry entry, const uint32_t* ids);
  inline const Entry* look_up(address pc);
  inline const Entry* look_up(Method* method, address bcp, uint64_t key);
  inline const Entry* identify(Step& step);
  inline bool take_frames(const Entry* entry);
  inline const intptr_t* prefetch_ahead(const intptr_t* from, const intptr_t* limit) const;
  inline int first_change(int step) const;
  static inline bool move_to_caller(Step& step);
  static inline bool is_same(const Step& now, const Step& before);

  void verify(JavaThread* thread) const NOT_DEBUG_RETURN;

public:
  Walker(Names& names, Memory& memory, uint depth);

  // Makes all walkers forget what they know of addresses.
  static void invalidate_all() { Atomic::inc(&_global_epoch); }

  void walk(JavaThread* thread);

  // Outermost first, with a root frame such as Names::truncated if need be.
  const uint32_t* frames() const { return _frames; }
  uint depth() const { return _depth; }
  uint java_depth() const { return _depth - (_frames[0] == Names::truncated || _frames[0] == Names::no_java_frame); }
  uint unchanged() const { return _unchanged; }
  uint64_t hash() const { return _hashes[_depth]; }

  // Up to date after a walk.
  FrameCache& cache() { return _cache; }

  // Calls f(method, bci) for the frames that GetStackTrace shows, innermost first, while it returns true.
  template <typename F>
  static void for_each_java_frame(JavaThread* thread, F f) {
    bool on_top = true;
    for (vframeStream stream(thread, false /* stop_at_java_call_stub */, false /* process_frames */);
         !stream.at_end(); stream.next()) {
      Method* const method = stream.method();
      on_top = on_top && method->jvmti_mount_transition();
      if (!on_top && !method->is_continuation_enter_intrinsic() && !f(method, stream.bci())) {
        return;
      }
    }
  }
};

#endif // SHARE_HEAPSAMPLER_HEAPSAMPLERWALKER_HPP
