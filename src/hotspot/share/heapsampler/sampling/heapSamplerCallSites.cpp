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

HeapSampler::CallSites::CallSites(Names& names, FrameCache& cache) :
  _names(names),
  _cache(cache),
  _code_start(p2i(CodeCache::low_bound())),
  _code_size(p2i(CodeCache::high_bound()) - _code_start) {}

HeapSampler::Step HeapSampler::CallSites::remember(uint64_t key, Step step) {
  for (uint i = 0; i < step.count(); i++) {
    if (_ids[i] == Names::other) {
      return step.uncached();
    }
  }
  return _cache.add(key, step, _ids);
}

static HeapSampler::Step::Kind kind_of(const Method* innermost) {
  return innermost->jvmti_mount_transition() ? HeapSampler::Step::Kind::hidden_on_top : HeapSampler::Step::Kind::ordinary;
}

HeapSampler::Step HeapSampler::CallSites::decode(Method* method, address bcp, uint64_t key) {
  const int bci = method->is_native() ? 0 : method->validate_bci_from_bcp(bcp);
  if (bci < 0) {
    return Step(Kind::unsupported);
  }
  _ids[0] = _names.frame_id(method, bci);
  return remember(key, Step(kind_of(method), 1));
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

HeapSampler::Step HeapSampler::CallSites::decode(address pc) {
  const uint64_t key = (uint64_t)pc;
  if (StubRoutines::returns_to_call_stub(pc)) {
    return remember(key, Step(Kind::call_stub));
  }
  if (Continuation::is_return_barrier_entry(pc)) {
    return remember(key, Step(Kind::frozen));
  }
  CodeBlob* const blob = CodeCache::find_blob_fast(pc);
  if (blob == nullptr || blob->is_upcall_stub() || blob->frame_size() <= 0 || blob->frame_size() > UINT16_MAX / wordSize) {
    return Step(Kind::unsupported);
  }
  const uint16_t frame_words = (uint16_t)blob->frame_size();
  nmethod* const code = blob->as_nmethod_or_null();
  if (code == nullptr) {
    return remember(key, Step(Kind::ordinary, 0, frame_words)); // a stub has no Java frame
  }

  Names::Position positions[UINT8_MAX];
  uint8_t count = 1;
  if (code->is_native_method()) {
    if (code->method()->is_continuation_enter_intrinsic()) {
      return remember(key, Step(Kind::thread_root, 0, frame_words));
    }
    positions[0] = {code->method(), 0};
  } else if (code->is_deopt_pc(pc)) {
    return !is_aligned(code->orig_pc_offset(), wordSize) ? Step(Kind::unsupported) :
           remember(key, Step(Kind::deoptimized, 0, frame_words, code->orig_pc_offset() / wordSize));
  } else if ((count = read_scopes(code, pc, positions)) == 0) {
    return Step(Kind::unsupported);
  }
  _names.find_frames(positions, count, _ids);
  return remember(key, Step(kind_of(positions[0].method), count, frame_words));
}
