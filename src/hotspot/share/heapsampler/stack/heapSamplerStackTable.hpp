// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERSTACKTABLE_HPP
#define SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERSTACKTABLE_HPP

#include "heapsampler/stack/heapSamplerStack.hpp"
#include "heapsampler/utilities/heapSamplerBlocks.hpp"
#include "heapsampler/utilities/heapSamplerIndex.hpp"

namespace heapsampler {

// Stores stacks for good. Real programs have far too many to store each whole, so a stack is stored as the
// outermost frames of an earlier one and then frames of its own. Adding needs the owner's lock. Reading a
// stack whose id is known needs none.
class StackTable {
  // Its own frames follow it.
  struct Header {
    uint32_t parent;
    uint16_t inherited;
    uint16_t own;

    uint32_t* own_frames() { return reinterpret_cast<uint32_t*>(this + 1); }
    uint depth() const { return inherited + own; }
  };

  Blocks<uint32_t> _words; // a stack's id is the index of its header

  Header* header_of(uint32_t id) const { return reinterpret_cast<Header*>(&_words[id]); }
  uint32_t add(const uint32_t* frames, uint depth, uint32_t relative, uint in_common);

public:
  // Turns a sequence of StackDeltas back into whole stacks, and keeps track of a stored stack
  // from which the present one can inherit frames.
  class Cursor {
    friend class StackTable;

    uint32_t _frames[max_depth + 1];
    uint _depth = 0;
    uint32_t _relative = 0; // the id of that stored stack
    uint _in_common = 0;    // how many outer frames it has in common with the present one

    void apply(const StackDelta& delta) {
      memcpy(_frames + delta.shared, delta.added_frames, delta.added * sizeof(uint32_t));
      _depth = delta.depth();
    }

  public:
    // These go on to the next stack, which either is in the table with this id, or may not be.
    void move_to_stored(const StackDelta& delta, uint32_t id) {
      apply(delta);
      _relative = id;
      _in_common = _depth;
    }
    void move_to_new(const StackDelta& delta);

    const uint32_t* frames() const { return _frames; }
    uint depth() const { return _depth; }
    // So many outer frames are the same as in a stack that is stored.
    uint stored_depth() const { return _in_common; }
  };

  explicit StackTable(Memory& memory) : _words(memory) {}

  // These return the stack's id, or Index::none if there is no memory.
  uint32_t add(Cursor& cursor);
  uint32_t add(const uint32_t* frames, uint depth) { return add(frames, depth, 0, 0); }

  // There must be room for max_depth + 1 frames. Returns the depth.
  uint read(uint32_t id, uint32_t* frames) const;
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERSTACKTABLE_HPP
