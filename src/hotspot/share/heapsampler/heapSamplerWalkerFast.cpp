// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "code/codeCache.inline.hpp"
#include "code/debugInfo.hpp"
#include "code/debugInfoRec.hpp"
#include "code/nmethod.hpp"
#include "code/pcDesc.hpp"
#include "heapsampler/heapSamplerWalker.hpp"
#include "interpreter/interpreter.hpp"
#include "oops/method.inline.hpp"
#include "oops/stackChunkOop.inline.hpp"
#include "runtime/continuation.hpp"
#include "runtime/continuationEntry.inline.hpp"
#include "runtime/continuationJavaClasses.inline.hpp"
#include "runtime/javaCalls.hpp"
#include "runtime/smallRegisterMap.inline.hpp"
#include "runtime/stackChunkFrameStream.inline.hpp"
#include "runtime/stubRoutines.hpp"

// Two things make this walk fast. The cache maps a return address to its frame's size and
// Java frames, so nothing is decoded. And a thread's outer frames change slowly: on
// reaching a frame that the last walk saw in the same place, it only checks that the words
// which led the last walk to the root still hold the same values. Those loads do not depend
// on each other, and each is one that a full walk would make next, so all are safe.

#if defined(AMD64) && !defined(ZERO)

static const int prefetch_words = 64;

const HeapSampler::FrameCache::Entry* HeapSampler::Walker::remember(Entry entry, const uint32_t* ids) {
  for (uint i = 0; i < entry.count; i++) {
    if (ids[i] == Names::other) {
      // It may be admitted next time, so neither the cache nor _steps must hide it.
      _found_other = true;
      if (entry.count > Entry::inline_ids) {
        return nullptr;
      }
      memcpy(entry.ids, ids, entry.count * sizeof(uint32_t));
      return &(_uncached = entry);
    }
  }
  return _cache.add(entry, ids);
}

NOINLINE const HeapSampler::FrameCache::Entry* HeapSampler::Walker::decode(Method* method, address bcp, uint64_t key) {
  const int bci = method->is_native() ? 0 : method->validate_bci_from_bcp(bcp);
  if (bci < 0) {
    return nullptr;
  }
  const uint32_t id = _names.frame_id(method, bci);
  return remember(Entry{key, 0, 1, Kind::interpreted, method->jvmti_mount_transition(), {}}, &id);
}

NOINLINE const HeapSampler::FrameCache::Entry* HeapSampler::Walker::decode(address pc) {
  Entry entry = {(uint64_t)pc, 0, 0, Kind::unsupported, false, {}};
  Names::Position positions[UINT8_MAX];
  auto add_frame = [&](Method* method, int bci) {
    Prefetch::read(method, 0);
    positions[entry.count++] = {method, bci};
  };

  CodeBlob* const blob = CodeCache::find_blob_fast(pc);
  if (StubRoutines::returns_to_call_stub(pc)) {
    entry.kind = Kind::call_stub;
  } else if (Continuation::is_return_barrier_entry(pc)) {
    entry.kind = Kind::frozen;
  } else if (blob == nullptr || blob->is_upcall_stub() || blob->frame_size() <= 0 || blob->frame_size() > UINT16_MAX / wordSize) {
    return nullptr;
  } else {
    entry.kind = Kind::compiled;
    entry.frame_words = (uint16_t)blob->frame_size();
    nmethod* const code = blob->as_nmethod_or_null();
    if (code == nullptr) {
      // A stub has no Java frame.
    } else if (code->is_native_method() && code->method()->is_continuation_enter_intrinsic()) {
      entry.kind = Kind::thread_root;
    } else if (code->is_native_method()) {
      add_frame(code->method(), 0);
    } else if (code->is_deopt_pc(pc)) {
      entry.kind = Kind::deoptimized;
      entry.ids[0] = code->orig_pc_offset();
    } else {
      const PcDesc* const desc = code->pc_desc_at(pc);
      int offset = desc == nullptr ? (int)DebugInformationRecorder::serialized_null : desc->scope_decode_offset();
      while (offset != DebugInformationRecorder::serialized_null && entry.count < UINT8_MAX) {
        DebugInfoReadStream scope(code, offset);
        offset = scope.read_int();
        Method* const method = scope.read_method();
        add_frame(method, scope.read_bci());
      }
      if (entry.count == 0 || entry.count == UINT8_MAX) {
        return nullptr;
      }
    }
  }
  uint32_t ids[UINT8_MAX];
  if (entry.count > 0) {
    _names.find_frames(positions, entry.count, ids);
    entry.hidden_on_top = positions[0].method->jvmti_mount_transition();
  }
  return remember(entry, ids);
}

inline const HeapSampler::FrameCache::Entry* HeapSampler::Walker::look_up(address pc) {
  const Entry* const entry = _cache.find((uint64_t)pc);
  return entry != nullptr ? entry : decode(pc);
}

inline const HeapSampler::FrameCache::Entry* HeapSampler::Walker::look_up(Method* method, address bcp, uint64_t key) {
  const Entry* const entry = _cache.find(key);
  return entry != nullptr ? entry : decode(method, bcp, key);
}

static Method* interpreted_method(const intptr_t* fp) {
  return (Method*)fp[frame::interpreter_frame_method_offset];
}

static address interpreted_bcp(const intptr_t* fp) {
  return (address)fp[frame::interpreter_frame_bcp_offset];
}

static uint64_t interpreted_key(const intptr_t* fp) {
  // A native method may have no bytecode pointer.
  const address bcp = interpreted_bcp(fp);
  return bcp != nullptr ? (uint64_t)bcp : HeapSampler::FrameCache::method_key(interpreted_method(fp));
}

static address original_pc(const intptr_t* sp, uint offset) {
  return *(const address*)((const char*)sp + offset);
}

// Completes a step of which sp, pc and fp are known. Null if the frame is not supported.
inline const HeapSampler::FrameCache::Entry* HeapSampler::Walker::identify(Step& step) {
  if (Interpreter::contains(step.pc)) {
    step.kind = Kind::interpreted;
    step.key = interpreted_key(step.fp);
    return look_up(interpreted_method(step.fp), interpreted_bcp(step.fp), step.key);
  }
  const Entry* const entry = look_up(step.pc);
  if (entry == nullptr) {
    return nullptr;
  }
  step.kind = entry->kind;
  step.frame_words = entry->frame_words;
  if (step.kind != Kind::deoptimized) {
    return entry;
  }
  step.original_pc_offset = (uint16_t)entry->ids[0];
  step.key = (uint64_t)original_pc(step.sp, step.original_pc_offset);
  return look_up((address)step.key);
}

// False if the walk must give way.
inline bool HeapSampler::Walker::take_frames(const Entry* entry) {
  if (entry == nullptr || (entry->hidden_on_top && _found_count == 0)) {
    return false;
  }
  if (entry->count <= Entry::inline_ids) {
    memcpy(_found + _found_count, entry->ids, sizeof(entry->ids));
  } else {
    memcpy(_found + _found_count, _cache.pooled_ids(*entry), entry->count * sizeof(uint32_t));
  }
  _found_count += entry->count;
  return true;
}

static bool move_to_anchor(JavaFrameAnchor* anchor, intptr_t*& sp, address& pc, intptr_t*& fp) {
  sp = anchor->last_Java_sp();
  if (sp == nullptr) {
    return false;
  }
  pc = anchor->last_Java_pc() != nullptr ? anchor->last_Java_pc() : (address)sp[-1];
  fp = anchor->last_Java_fp();
  return true;
}

// Does what frame::sender does. False at the root.
inline bool HeapSampler::Walker::move_to_caller(Step& step) {
  const intptr_t* const fp = step.fp;
  if (step.kind == Kind::compiled || step.kind == Kind::deoptimized) {
    step.sp += step.frame_words;
    step.pc = (address)step.sp[-1];
    step.fp = (intptr_t*)step.sp[-frame::sender_sp_offset];
    return true;
  }
  if (step.kind == Kind::interpreted) {
    step.sp = (intptr_t*)fp[frame::interpreter_frame_sender_sp_offset];
    step.pc = (address)fp[frame::return_addr_offset];
    step.fp = (intptr_t*)fp[frame::link_offset];
    return true;
  }
  return step.kind == Kind::call_stub &&
         move_to_anchor(((JavaCallWrapper*)fp[frame::entry_frame_call_wrapper_offset])->anchor(), step.sp, step.pc, step.fp);
}

// Of `now`, only sp, pc and fp need be known.
inline bool HeapSampler::Walker::is_same(const Step& now, const Step& before) {
  if (now.sp != before.sp || now.pc != before.pc) {
    return false;
  }
  switch (before.kind) {
    case Kind::interpreted: return now.fp == before.fp && interpreted_key(now.fp) == before.key;
    case Kind::call_stub:   return now.fp == before.fp;
    case Kind::deoptimized: return (uint64_t)original_pc(now.sp, before.original_pc_offset) == before.key;
    default:                return true;
  }
}

// Given that this step is on the stack, the innermost of its callers that is not.
// -1 if all are but the stack goes on, -2 if nothing has changed.
inline int HeapSampler::Walker::first_change(int index) const {
  const Step* step = &_steps[index];
  for (;; step--) {
    for (; step->caller_follows_from_pc; step--) {
      if ((address)step[-1].sp[-1] != step[-1].pc) {
        return (int)(step - _steps) - 1;
      }
    }
    Step caller = *step;
    const bool has_caller = move_to_caller(caller);
    if (step == _steps) {
      return has_caller ? -1 : -2;
    }
    if (!has_caller || !is_same(caller, step[-1])) {
      return (int)(step - _steps) - 1;
    }
  }
}

// Each look-up must end before the next return address can be found, and in a real program most
// miss the processor's cache. So whatever looks like a return address further up the stack is
// prefetched. `from` is aligned to two words, as the stack is at each call. Returns how far it got.
inline const intptr_t* HeapSampler::Walker::prefetch_ahead(const intptr_t* from, const intptr_t* limit) const {
  const uintptr_t code_start = p2i(CodeCache::low_bound());
  const uintptr_t code_size = p2i(CodeCache::high_bound()) - code_start;
  const intptr_t* const end = MIN2(from + prefetch_words, limit);
  uintptr_t found[prefetch_words / 2];
  uint count = 0;
  for (const intptr_t* word = from + 1; word < end; word += 2) {
    found[count] = *word;
    count += (uintptr_t)*word - code_start < code_size;
  }
  for (uint i = 0; i < count; i++) {
    _cache.prefetch(found[i]);
  }
  return end;
}

bool HeapSampler::Walker::walk_fast(JavaThread* thread) {
  const ContinuationEntry* const continuation = thread->last_continuation();
  Step step = {};
  if ((continuation != nullptr && !continuation->is_virtual_thread()) ||
      !move_to_anchor(thread->frame_anchor(), step.sp, step.pc, step.fp)) {
    return false;
  }
  _found_count = 0;
  _found_other = false;
  int old = _step_count - 1; // the innermost step of the last walk that could still match
  int noted = max_steps;
  uint kept = 0;
  _step_count = 0;
  const intptr_t* const stack_end = (const intptr_t*)thread->stack_base();
  const intptr_t* prefetched = _cache.is_large() ? align_down(step.sp, 2 * wordSize) : stack_end + prefetch_words;

  for (;;) {
    while (old >= 0 && _steps[old].sp < step.sp) {
      old--;
    }
    // With no frame found yet, the old step's frames may be ones to hide on top.
    if (old >= 0 && _found_count > 0 && is_same(step, _steps[old])) {
      const int change = first_change(old);
      if (change == -2 && _steps[old].depth + _found_count <= _max_depth) {
        kept = _steps[old].depth;
        break;
      }
      old = MAX2(change, -1);
    }
    if (prefetched < step.sp + prefetch_words / 2) {
      prefetched = prefetch_ahead(MAX2<const intptr_t*>(prefetched, align_down(step.sp, 2 * wordSize)), stack_end);
    }
    step.depth = (uint16_t)_found_count; // counted from the top until the walk is done
    if (noted == 0 || !take_frames(identify(step))) {
      return false;
    }
    if (_found_count > _max_depth || step.kind == Kind::frozen) {
      if (step.kind == Kind::frozen && !walk_frozen(thread)) {
        return false;
      }
      commit(0);
      return true;
    }
    _steps[--noted] = step;
    old = MIN2(old, noted - 1);
    if (!move_to_caller(step)) {
      if (step.kind == Kind::thread_root && _found_count == 0) {
        return false; // the thread's frames are all frozen
      }
      old = -1;
      break;
    }
  }

  if (!_found_other) {
    int count = old + 1;
    for (; noted < max_steps; noted++, count++) {
      Step& moved = _steps[count] = _steps[noted];
      moved.depth = (uint16_t)(kept + _found_count - moved.depth);
      moved.caller_follows_from_pc = count > 0 && moved.kind == Kind::compiled && _steps[count - 1].kind == Kind::compiled;
    }
    _step_count = count;
  }
  commit(kept);
  return true;
}

// A virtual thread is thawed a few frames at a time. The rest are in its chunks, innermost first.
bool HeapSampler::Walker::walk_frozen(JavaThread* thread) {
  const oop continuation = thread->last_continuation()->cont_oop(thread);
  for (stackChunkOop chunk = jdk_internal_vm_Continuation::tail(continuation); chunk != nullptr; chunk = chunk->parent()) {
    if (chunk->is_empty()) {
      continue;
    }
    if (chunk->has_mixed_frames()) {
      if (!walk_mixed_chunk(chunk)) {
        return false;
      }
      continue;
    }
    // Compiled frames lie in a chunk as they did on the stack.
    Step step = {};
    const intptr_t* const bottom = chunk->bottom_address();
    for (step.sp = chunk->sp_address(); step.sp < bottom && _found_count <= _max_depth; step.sp += step.frame_words) {
      step.pc = (address)step.sp[-1];
      if (!take_frames(identify(step)) || step.frame_words == 0) {
        return false;
      }
    }
  }
  return true;
}

bool HeapSampler::Walker::walk_mixed_chunk(stackChunkOop chunk) {
  Step step = {};
  for (StackChunkFrameStream<ChunkFrames::Mixed> frames(chunk); !frames.is_done() && _found_count <= _max_depth;
       frames.next(SmallRegisterMap::instance())) {
    step.sp = frames.unextended_sp();
    step.pc = frames.pc();
    step.fp = frames.fp();
    if (!take_frames(identify(step))) {
      return false;
    }
  }
  return true;
}

#else

bool HeapSampler::Walker::walk_fast(JavaThread* thread) {
  return false;
}

#endif // AMD64
