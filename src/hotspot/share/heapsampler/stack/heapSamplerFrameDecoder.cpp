// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "code/codeCache.inline.hpp"
#include "code/debugInfo.hpp"
#include "code/debugInfoRec.hpp"
#include "code/nmethod.hpp"
#include "code/pcDesc.hpp"
#include "heapsampler/stack/heapSamplerFrameDecoder.hpp"
#include "oops/method.inline.hpp"
#include "runtime/continuation.hpp"
#include "runtime/stubRoutines.hpp"
#include "utilities/align.hpp"

namespace heapsampler {

FrameDecoder::FrameDecoder(Names& names, FrameCache::Reader& cache) :
  _names(names),
  _cache(cache),
  _code_start(p2i(CodeCache::low_bound())),
  _code_size(p2i(CodeCache::high_bound()) - _code_start) {}

FrameInfo FrameDecoder::remember(uint64_t key, const void* owner, FrameInfo info) {
  for (uint i = 0; i < info.count(); i++) {
    if (_ids[i] == Names::other) { // it may be named next time
      return info.uncached();
    }
  }
  return _cache.add(key, owner, info, _ids);
}

static FrameInfo::Kind kind_of(const Method* innermost) {
  return innermost->jvmti_mount_transition() ? FrameInfo::Kind::hidden_on_top : FrameInfo::Kind::ordinary;
}

FrameInfo FrameDecoder::decode(Method* method, address bcp, uint64_t key) {
  const int bci = method->is_native() ? 0 : method->validate_bci_from_bcp(bcp);
  if (bci < 0) {
    return FrameInfo(Kind::unsupported);
  }
  _ids[0] = _names.frame_id(method, bci);
  return remember(key, method, FrameInfo(kind_of(method), 1));
}

// Innermost first. Returns their number, or 0 if there are none or too many.
static uint8_t read_scopes(nmethod* code, address pc, Names::Position* positions) {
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

FrameInfo FrameDecoder::decode(address pc) {
  const uint64_t key = (uint64_t)pc;
  if (StubRoutines::returns_to_call_stub(pc)) {
    return remember(key, nullptr /* never freed */, FrameInfo(Kind::call_stub));
  }
  if (Continuation::is_return_barrier_entry(pc)) {
    return remember(key, nullptr /* never freed */, FrameInfo(Kind::frozen));
  }
  CodeBlob* const blob = CodeCache::find_blob_fast(pc);
  if (blob == nullptr || blob->is_upcall_stub() || blob->frame_size() <= 0 || blob->frame_size() > UINT16_MAX / wordSize) {
    return FrameInfo(Kind::unsupported);
  }
  const uint16_t frame_words = (uint16_t)blob->frame_size();
  nmethod* const code = blob->as_nmethod_or_null();
  if (code == nullptr) {
    return remember(key, blob, FrameInfo(Kind::ordinary, 0, frame_words)); // a stub has no Java frame
  }

  Names::Position positions[UINT8_MAX];
  uint8_t count = 1;
  if (code->is_native_method()) {
    if (code->method()->is_continuation_enter_intrinsic()) {
      return remember(key, blob, FrameInfo(Kind::thread_root, 0, frame_words));
    }
    positions[0] = {code->method(), 0};
  } else if (code->is_deopt_pc(pc)) {
    return !is_aligned(code->orig_pc_offset(), wordSize) ? FrameInfo(Kind::unsupported) :
           remember(key, blob, FrameInfo(Kind::deoptimized, 0, frame_words, code->orig_pc_offset() / wordSize));
  } else if ((count = read_scopes(code, pc, positions)) == 0) {
    return FrameInfo(Kind::unsupported);
  }
  _names.find_frames(positions, count, _ids);
  return remember(key, blob, FrameInfo(kind_of(positions[0].method), count, frame_words));
}

} // namespace heapsampler
