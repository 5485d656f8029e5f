// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERSTEP_HPP
#define SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERSTEP_HPP

#include "heapsampler/heapSampler.hpp"

// What a walk does at one physical frame, and the Java frames that this stands for.
// It is packed by hand, since compilers do not keep bit-fields in one register.
class HeapSampler::Step {
public:
  enum class Kind : uint8_t {
    unsupported,
    ordinary,      // interpreted, an nmethod or a stub; value() is where its ids end in the FrameCache's pool
    hidden_on_top, // the same, but no stack may begin with it
    single,        // value() is one id
    deoptimized,   // value() is the offset of the original pc in the frame, in words
    call_stub,     // where the VM called Java
    thread_root,   // where a virtual thread was mounted
    frozen         // the callers are in stack chunks
  };

private:
  static const uint64_t uncached_bit = 0x80;

  uint64_t _bits;

public:
  Step() = default;
  explicit Step(uint64_t bits) : _bits(bits) {}
  explicit Step(Kind kind, uint8_t count = 0, uint16_t frame_words = 0, uint32_t value = 0) :
    _bits((uint64_t)kind | (uint64_t)count << 8 | (uint64_t)frame_words << 16 | (uint64_t)value << 32) {}
  static Step of_id(uint32_t id) { return Step(Kind::single, 1, 0, id); }

  Step with_value(uint32_t value) const { return Step((uint32_t)_bits | (uint64_t)value << 32); }
  // Its ids are then in no pool; see CallSites::uncached_ids().
  Step uncached() const { return Step(_bits | uncached_bit); }

  uint64_t bits() const { return _bits; }
  Kind kind() const { return (Kind)(_bits & ~uncached_bit); }
  uint count() const { return (uint8_t)(_bits >> 8); } // of Java frames
  uint frame_words() const { return (uint16_t)(_bits >> 16); }
  uint32_t value() const { return (uint32_t)(_bits >> 32); }

  bool is_uncached() const { return (_bits & uncached_bit) != 0; }
  bool is_cached_as(Kind kind) const { return (Kind)_bits == kind; }
};

// What a walk has found: the outermost `kept` frames of the last stack, and above them
// `count` frames in the steps before `end`, innermost first.
struct HeapSampler::Found {
  Step* end;
  uint kept;
  uint count;

  void add(Step step) {
    *end = step;
    end += step.count() > 0;
    count += step.count();
  }
};

#endif // SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERSTEP_HPP
