// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERFRAMEINFO_HPP
#define SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERFRAMEINFO_HPP

#include "utilities/globalDefinitions.hpp"

namespace heapsampler {

// What a walk needs to know of one physical frame: how to get past it, and which Java frames it stands for.
// A compiled frame stands for several if methods were inlined, and a stub's frame for none.
// The fields are packed by hand, since compilers do not keep bit-fields in one register.
class FrameInfo {
public:
  enum class Kind : uint8_t {
    unsupported,   // the fast walk cannot get past it
    ordinary,      // interpreted, an nmethod or a stub; value() is where its frame ids end in a FrameTable
    hidden_on_top, // the same, but stack traces leave it out if it is innermost
    single,        // stands for one id, which value() is
    deoptimized,   // value() is the offset in the frame, in words, of the return address that it had before
    call_stub,     // where the VM called Java
    thread_root,   // where a virtual thread was mounted
    frozen         // the callers are in a virtual thread's stack chunks
  };

private:
  static const uint64_t uncached_bit = 0x80;

  uint64_t _bits;

public:
  FrameInfo() = default;
  explicit FrameInfo(uint64_t bits) : _bits(bits) {}
  explicit FrameInfo(Kind kind, uint8_t count = 0, uint16_t frame_words = 0, uint32_t value = 0) :
    _bits((uint64_t)kind | (uint64_t)count << 8 | (uint64_t)frame_words << 16 | (uint64_t)value << 32) {}
  static FrameInfo of_id(uint32_t id) { return FrameInfo(Kind::single, 1, 0, id); }

  FrameInfo with_value(uint32_t value) const { return FrameInfo((uint32_t)_bits | (uint64_t)value << 32); }
  // Marks it as having found no place in the cache. Its frame ids are then in FrameDecoder::uncached_ids().
  FrameInfo uncached() const { return FrameInfo(_bits | uncached_bit); }

  uint64_t bits() const { return _bits; }
  // False for what a look-up gives when it finds nothing.
  bool exists() const { return _bits != 0; }
  Kind kind() const { return (Kind)(_bits & ~uncached_bit); }
  uint count() const { return (uint8_t)(_bits >> 8); } // of Java frames
  uint frame_words() const { return (uint16_t)(_bits >> 16); }
  uint32_t value() const { return (uint32_t)(_bits >> 32); }

  bool is_uncached() const { return (_bits & uncached_bit) != 0; }
  bool is_cached_as(Kind kind) const { return (Kind)_bits == kind; }
};

// What a walk has found so far. It is a StackDelta whose added frames have yet to be turned into ids.
struct WalkResult {
  FrameInfo* end; // after those of the added frames, which come innermost first
  uint shared;
  uint added;

  void add(FrameInfo info) {
    *end = info;
    end += info.count() > 0;
    added += info.count();
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERFRAMEINFO_HPP
