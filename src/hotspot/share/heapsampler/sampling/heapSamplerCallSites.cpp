// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "code/codeCache.inline.hpp"
#include "code/debugInfo.hpp"
#include "code/debugInfoRec.hpp"
#include "code/nmethod.hpp"
#include "code/pcDesc.hpp"
#include "heapsampler/sampling/heapSamplerCallSites.hpp"
#include "oops/method.inline.hpp"
#include "runtime/continuation.hpp"
#include "runtime/stubRoutines.hpp"
#include "utilities/align.hpp"

const HeapSampler::FrameCache::Entry& HeapSampler::CallSites::remember(Entry entry, const uint32_t* ids) {
  bool is_named = true;
  for (uint i = 0; i < entry.count; i++) {
    is_named &= ids[i] != Names::other;
  }
  if (const Entry* const cached = is_named ? _cache.add(entry, ids) : nullptr) {
    return *cached;
  }
  _gave_uncached = true;
  if (entry.count > Entry::inline_ids) {
    return _uncached = Entry::unsupported(entry.key);
  }
  memcpy(entry.ids, ids, entry.count * sizeof(uint32_t));
  return _uncached = entry;
}

const HeapSampler::FrameCache::Entry& HeapSampler::CallSites::decode(Method* method, address bcp, uint64_t key) {
  const int bci = method->is_native() ? 0 : method->validate_bci_from_bcp(bcp);
  if (bci < 0) {
    return _uncached = Entry::unsupported(key);
  }
  const uint32_t id = _names.frame_id(method, bci);
  return remember(Entry{key, 0, 1, Kind::interpreted, method->jvmti_mount_transition(), {}}, &id);
}

// Innermost first. Returns their number, or 0 if there are none or too many.
static uint8_t read_scopes(nmethod* code, address pc, HeapSampler::Names::Position* positions) {
  const PcDesc* const desc = code->pc_desc_at(pc);
  uint8_t count = 0;
  for (int offset = desc == nullptr ? (int)DebugInformationRecorder::serialized_null : desc->scope_decode_offset();
       offset != DebugInformationRecorder::serialized_null;) {
    if (count == UINT8_MAX) {
      return 0;
    }
    DebugInfoReadStream scope(code, offset);
    offset = scope.read_int();
    Method* const method = scope.read_method();
    Prefetch::read(method, 0);
    positions[count++] = {method, scope.read_bci()};
  }
  return count;
}

const HeapSampler::FrameCache::Entry& HeapSampler::CallSites::decode(address pc) {
  Entry entry = Entry::unsupported((uint64_t)pc);
  Names::Position positions[UINT8_MAX];
  CodeBlob* const blob = CodeCache::find_blob_fast(pc);
  if (StubRoutines::returns_to_call_stub(pc)) {
    entry.kind = Kind::call_stub;
  } else if (Continuation::is_return_barrier_entry(pc)) {
    entry.kind = Kind::frozen;
  } else if (blob != nullptr && !blob->is_upcall_stub() && blob->frame_size() > 0 && blob->frame_size() <= UINT16_MAX / wordSize) {
    entry.kind = Kind::compiled;
    entry.frame_words = (uint16_t)blob->frame_size();
    nmethod* const code = blob->as_nmethod_or_null();
    if (code == nullptr) {
      // A stub has no Java frame.
    } else if (code->is_native_method() && code->method()->is_continuation_enter_intrinsic()) {
      entry.kind = Kind::thread_root;
    } else if (code->is_native_method()) {
      positions[entry.count++] = {code->method(), 0};
    } else if (code->is_deopt_pc(pc)) {
      entry.kind = is_aligned(code->orig_pc_offset(), wordSize) ? Kind::deoptimized : Kind::unsupported;
      entry.ids[0] = code->orig_pc_offset() / wordSize;
    } else if ((entry.count = read_scopes(code, pc, positions)) == 0) {
      entry.kind = Kind::unsupported;
    }
  }
  uint32_t ids[UINT8_MAX];
  if (entry.count > 0) {
    _names.find_frames(positions, entry.count, ids);
    entry.hidden_on_top = positions[0].method->jvmti_mount_transition();
  }
  return remember(entry, ids);
}

// A look-up must end before the next return address can be found, and when samples are rare, most wait
// for memory. So whatever looks like a return address is prefetched first, and the waits overlap.
void HeapSampler::CallSites::prefetch_return_addresses(const intptr_t* top, const intptr_t* end) const {
  const ptrdiff_t most_words = 1024;
  const uintptr_t code_start = p2i(CodeCache::low_bound());
  const uintptr_t code_size = p2i(CodeCache::high_bound()) - code_start;
  // The stack is aligned to two words at each call, so only every other word can be one.
  const intptr_t* const from = align_down(top, 2 * wordSize);
  const ptrdiff_t words = MIN2(end - from, most_words);
  uintptr_t found[most_words / 2];
  uint count = 0;
  for (ptrdiff_t i = 1; i < words; i += 2) {
    found[count] = from[i];
    count += (uintptr_t)from[i] - code_start < code_size;
  }
  for (uint i = 0; i < count; i++) {
    _cache.prefetch(found[i]);
  }
}
