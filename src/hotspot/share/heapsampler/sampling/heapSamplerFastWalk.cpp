// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/sampling/heapSamplerFastWalk.hpp"
#include "interpreter/interpreter.hpp"
#include "oops/stackChunkOop.inline.hpp"
#include "runtime/continuationEntry.inline.hpp"
#include "runtime/continuationJavaClasses.inline.hpp"
#include "runtime/javaCalls.hpp"
#include "runtime/smallRegisterMap.inline.hpp"
#include "runtime/stackChunkFrameStream.inline.hpp"

#if defined(AMD64) && !defined(ZERO)

using Tracker = HeapSampler::Footprints::Tracker;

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

NOINLINE HeapSampler::Found HeapSampler::FastWalk::take_uncached_frames(Step step, Found found) {
  _met_uncached = true;
  for (uint i = 0; i < step.count() && found.count <= _max_depth; i++) {
    found.add(Step::of_id(_call_sites.uncached_ids()[i]));
  }
  return found;
}

// False if the walk must give way.
inline bool HeapSampler::FastWalk::take_frames(Step step, Found& found) {
  if (!step.is_cached_as(Kind::ordinary)) {
    if (step.kind() == Kind::unsupported || (step.kind() == Kind::hidden_on_top && found.count == 0)) {
      return false;
    }
    if (step.is_uncached()) {
      found = take_uncached_frames(step, found);
      return true;
    }
  }
  found.add(step);
  return true;
}

// Goes on from the top frame, or from the caller of a compiled frame.
bool HeapSampler::FastWalk::walk_on(JavaThread* thread, const intptr_t* sp, Progress& progress) {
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
  Found found = progress.found;

  enum class End { met, root, frozen, truncated } end = End::truncated;
  while (found.count <= _max_depth) {
    tracker.make_room();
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
      if (!take_frames(_call_sites.at((Method*)*method, (address)*bcp), found)) {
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
    Step step = _call_sites.at(pc);
    tracker.read(link.pc, step.count(), pc_tells_sp && step.kind() != Kind::call_stub);
    if (step.kind() != Kind::ordinary && step.kind() != Kind::hidden_on_top) {
      if (step.kind() == Kind::deoptimized) {
        const intptr_t* const original_pc = link.sp + step.value();
        step = _call_sites.at((address)*original_pc);
        tracker.read(original_pc, step.count());
      } else if (step.kind() == Kind::call_stub && leave_call_stub(link, tracker)) {
        continue;
      } else if (step.kind() == Kind::unsupported || (step.kind() == Kind::thread_root && found.count == 0)) {
        return false; // in the second case the thread's frames are all frozen
      } else {
        end = step.kind() == Kind::frozen ? End::frozen : End::root;
        break;
      }
    }
    if (!take_frames(step, found)) {
      return false;
    }
    leave_compiled_frame(link, step.frame_words());
  }

  found.kept = end == End::met ? tracker.frames_met() : 0;
  progress.found = found;
  if (end == End::frozen && !walk_frozen(thread, progress.found)) {
    return false;
  }
  // An uncached frame lacked memory, and so may be named better next time.
  if (_met_uncached || end == End::frozen || end == End::truncated) {
    forget();
  } else {
    tracker.keep(end == End::met);
  }
  return true;
}

// A virtual thread is thawed a few frames at a time. The rest are in its chunks, innermost first.
bool HeapSampler::FastWalk::walk_frozen(JavaThread* thread, Found& found) {
  const oop continuation = thread->last_continuation()->cont_oop(thread);
  for (stackChunkOop chunk = jdk_internal_vm_Continuation::tail(continuation); chunk != nullptr; chunk = chunk->parent()) {
    if (!chunk->is_empty() && !(chunk->has_mixed_frames() ? walk_mixed_chunk(chunk, found) : walk_compiled_chunk(chunk, found))) {
      return false;
    }
  }
  return true;
}

inline HeapSampler::Step HeapSampler::FastWalk::frozen_compiled_frame(const intptr_t* sp, address pc) {
  const Step step = _call_sites.at(pc);
  return step.kind() == Kind::deoptimized ? _call_sites.at((address)sp[step.value()]) : step;
}

// Compiled frames lie in a chunk as they did on the stack.
bool HeapSampler::FastWalk::walk_compiled_chunk(stackChunkOop chunk, Found& result) {
  const intptr_t* const bottom = chunk->bottom_address();
  Found found = result;
  for (const intptr_t* sp = chunk->sp_address(); sp < bottom && found.count <= _max_depth;) {
    const Step step = frozen_compiled_frame(sp, (address)sp[-1]);
    if (step.frame_words() == 0 || !take_frames(step, found)) {
      return false;
    }
    sp += step.frame_words();
  }
  result = found;
  return true;
}

bool HeapSampler::FastWalk::walk_mixed_chunk(stackChunkOop chunk, Found& found) {
  for (StackChunkFrameStream<ChunkFrames::Mixed> frames(chunk); !frames.is_done() && found.count <= _max_depth;
       frames.next(SmallRegisterMap::instance())) {
    const intptr_t* const fp = frames.fp();
    const Step step = frames.is_interpreted() ?
        _call_sites.at((Method*)fp[frame::interpreter_frame_method_offset], (address)fp[frame::interpreter_frame_bcp_offset]) :
        frozen_compiled_frame(frames.unextended_sp(), frames.pc());
    if (!take_frames(step, found)) {
      return false;
    }
  }
  return true;
}

#endif // AMD64
