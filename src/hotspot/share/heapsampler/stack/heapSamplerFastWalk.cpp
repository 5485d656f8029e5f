// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/stack/heapSamplerFastWalk.hpp"
#include "interpreter/interpreter.hpp"
#include "oops/stackChunkOop.inline.hpp"
#include "runtime/continuationEntry.inline.hpp"
#include "runtime/continuationJavaClasses.inline.hpp"
#include "runtime/javaCalls.hpp"
#include "runtime/smallRegisterMap.inline.hpp"
#include "runtime/stackChunkFrameStream.inline.hpp"

namespace heapsampler {

#if defined(AMD64) && !defined(ZERO)

using Tracker = Footprints::Tracker;

// How a frame is reached from its callee. The pc and fp are given by where they are kept, since
// only a frame that needs its fp may leave a footprint there: compiled code uses it for anything.
struct FrameLink {
  const intptr_t* sp; // unextended; not needed for an interpreted frame
  const intptr_t* pc;
  const intptr_t* fp;
};

static const intptr_t* field_of(const JavaFrameAnchor* anchor, ByteSize offset) {
  return (const intptr_t*)((const char*)anchor + in_bytes(offset));
}

// Moves from a call stub to the Java frame that called the VM. False at the root.
static inline bool leave_call_stub(FrameLink& link, Tracker& tracker) {
  const intptr_t* const fp = (const intptr_t*)tracker.read(link.fp);
  const JavaFrameAnchor* const anchor = ((JavaCallWrapper*)tracker.read(fp + frame::entry_frame_call_wrapper_offset))->anchor();
  link.sp = (const intptr_t*)tracker.read(field_of(anchor, JavaFrameAnchor::last_Java_sp_offset()));
  if (link.sp == nullptr) {
    return false;
  }
  link.pc = field_of(anchor, JavaFrameAnchor::last_Java_pc_offset());
  link.fp = field_of(anchor, JavaFrameAnchor::last_Java_fp_offset());
  if (tracker.read(link.pc) == 0) {
    link.pc = link.sp - 1;
  }
  return true;
}

static inline void leave_interpreted_frame(FrameLink& link, const intptr_t* fp, Tracker& tracker) {
  link.pc = fp + frame::return_addr_offset;
  link.fp = fp + frame::link_offset;
  if (!Interpreter::contains((address)*link.pc)) {
    link.sp = (const intptr_t*)tracker.read(fp + frame::interpreter_frame_sender_sp_offset);
  }
}

static inline void leave_compiled_frame(FrameLink& link, uint frame_words) {
  link.sp += frame_words;
  link.pc = link.sp - 1;
  link.fp = link.sp - frame::sender_sp_offset;
}

NOINLINE WalkResult FastWalk::take_uncached_frames(FrameInfo info, WalkResult found) {
  _met_uncached = true;
  for (uint i = info.count(); i > 0 && found.added <= _max_depth; i--) {
    found.add(FrameInfo::of_id(_decoder.uncached_ids()[i - 1]));
  }
  return found;
}

// False if the walk must give way.
inline bool FastWalk::take_frames(FrameInfo info, WalkResult& found) {
  if (!info.is_cached_as(Kind::ordinary)) {
    if (info.kind() == Kind::unsupported || (info.kind() == Kind::hidden_on_top && found.added == 0)) {
      return false;
    }
    if (info.is_uncached()) {
      found = take_uncached_frames(info, found);
      return true;
    }
  }
  found.add(info);
  return true;
}

// Goes on from the top frame, or from the caller of a compiled frame.
bool FastWalk::walk_on(JavaThread* thread, const intptr_t* sp, Progress& progress) {
  FrameLink link = {sp, sp - 1, sp - frame::sender_sp_offset};
  // The thread's anchor is not on the stack, where every footprint must be.
  JavaFrameAnchor* const anchor = thread->frame_anchor();
  const intptr_t top_pc = anchor->last_Java_pc() != nullptr ? (intptr_t)anchor->last_Java_pc() : sp[-1];
  const intptr_t top_fp = (intptr_t)anchor->last_Java_fp();
  if (sp == anchor->last_Java_sp()) {
    link = {sp, &top_pc, &top_fp};
  }
  // Copies, which the compiler can keep in registers.
  Tracker tracker = progress.tracker;
  WalkResult found = progress.found;

  enum class End { met, root, frozen, truncated } end = End::truncated;
  while (found.added <= _max_depth) {
    tracker.make_room_for_frame();
    const address pc = (address)*link.pc;
    if (Interpreter::contains(pc)) {
      const intptr_t* const fp = (const intptr_t*)tracker.read(link.fp);
      tracker.read(link.pc);
      const intptr_t* const bcp = fp + frame::interpreter_frame_bcp_offset;
      const intptr_t* const method = fp + frame::interpreter_frame_method_offset;
      if (meets(tracker, bcp, found)) {
        end = End::met;
        break;
      }
      if (tracker.read(bcp, 1, true /* begins_frame */) == 0) {
        tracker.read(method);
      }
      if (!take_frames(_decoder.at((Method*)*method, (address)*bcp), found)) {
        return false;
      }
      leave_interpreted_frame(link, fp, tracker);
      continue;
    }

    // The place of the return address tells the frame's sp, unless the callee has moved it.
    const bool pc_tells_sp = link.pc == link.sp - 1;
    if (pc_tells_sp && meets(tracker, link.pc, found)) {
      end = End::met;
      break;
    }
    FrameInfo info = _decoder.at(pc);
    tracker.read(link.pc, info.count(), pc_tells_sp && info.kind() != Kind::call_stub);
    if (info.kind() != Kind::ordinary && info.kind() != Kind::hidden_on_top) {
      _met_uncached |= info.is_uncached();
      if (info.kind() == Kind::deoptimized) {
        const intptr_t* const original_pc = link.sp + info.value();
        info = _decoder.at((address)*original_pc);
        tracker.read(original_pc, info.count());
      } else if (info.kind() == Kind::call_stub && leave_call_stub(link, tracker)) {
        continue;
      } else if (info.kind() == Kind::unsupported || (info.kind() == Kind::thread_root && found.added == 0)) {
        return false; // in the second case the thread's frames are all frozen
      } else {
        end = info.kind() == Kind::frozen ? End::frozen : End::root;
        break;
      }
    }
    if (!take_frames(info, found)) {
      return false;
    }
    leave_compiled_frame(link, info.frame_words());
  }

  found.shared = end == End::met ? tracker.frames_met() : 0;
  progress.found = found;
  if (end == End::frozen && !walk_frozen(thread, progress.found)) {
    return false;
  }
  // Nobody would tell this walker if the address of an uncached frame got another meaning.
  if (_met_uncached || end == End::frozen || end == End::truncated) {
    forget();
  } else {
    tracker.keep(end == End::met);
  }
  return true;
}

// A virtual thread is thawed a few frames at a time. The rest are in its chunks, innermost first.
bool FastWalk::walk_frozen(JavaThread* thread, WalkResult& found) {
  const oop continuation = thread->last_continuation()->cont_oop(thread);
  for (stackChunkOop chunk = jdk_internal_vm_Continuation::tail(continuation); chunk != nullptr; chunk = chunk->parent()) {
    if (!chunk->is_empty() && !(chunk->has_mixed_frames() ? walk_mixed_chunk(chunk, found) : walk_compiled_chunk(chunk, found))) {
      return false;
    }
  }
  return true;
}

inline FrameInfo FastWalk::frozen_compiled_frame(const intptr_t* sp, address pc) {
  const FrameInfo info = _decoder.at(pc);
  return info.kind() == Kind::deoptimized ? _decoder.at((address)sp[info.value()]) : info;
}

// Compiled frames lie in a chunk as they did on the stack.
bool FastWalk::walk_compiled_chunk(stackChunkOop chunk, WalkResult& result) {
  const intptr_t* const bottom = chunk->bottom_address();
  WalkResult found = result;
  for (const intptr_t* sp = chunk->sp_address(); sp < bottom && found.added <= _max_depth;) {
    const FrameInfo info = frozen_compiled_frame(sp, (address)sp[-1]);
    if (info.frame_words() == 0 || !take_frames(info, found)) {
      return false;
    }
    sp += info.frame_words();
  }
  result = found;
  return true;
}

bool FastWalk::walk_mixed_chunk(stackChunkOop chunk, WalkResult& found) {
  for (StackChunkFrameStream<ChunkFrames::Mixed> frames(chunk); !frames.is_done() && found.added <= _max_depth;
       frames.next(SmallRegisterMap::instance())) {
    const intptr_t* const fp = frames.fp();
    const FrameInfo info = frames.is_interpreted() ?
        _decoder.at((Method*)fp[frame::interpreter_frame_method_offset], (address)fp[frame::interpreter_frame_bcp_offset]) :
        frozen_compiled_frame(frames.unextended_sp(), frames.pc());
    if (!take_frames(info, found)) {
      return false;
    }
  }
  return true;
}

#endif // AMD64

} // namespace heapsampler
