// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERFOOTPRINTS_HPP
#define SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERFOOTPRINTS_HPP

#include "heapsampler/stack/heapSamplerStack.hpp"
#include "utilities/globalDefinitions.hpp"

namespace heapsampler {

// Lets a walk stop where the stack is still as the last walk found it.
//
// A footprint is a word of the stack that the last walk read: its place and its value. A walk depends on
// nothing but the words that it reads. So if a new walk arrives at a frame where the last one was, and all
// the footprints from there to the root still have their values, the rest of the walk would be the same.
//
//          footprints    the stack now
//   top                  0x7c10  grow     the new walk starts here
//          0x5e88        0x7b44  reply    a changed footprint
//          0x5d20        0x5d20  serve    the walk meets the intact footprints, and stops
//   root   0x4a08        0x4a08  main     comparing starts here
//
// The footprints are compared first, from the root inwards, in one loop whose loads do not depend on each
// other. That alone proves nothing, since a frame that has returned leaves its words behind. The walk must
// still arrive at the frame from the top.
//
// The threads of a pool have the same outer frames, so the last walk may have been on another thread's stack.
class Footprints {
  struct Footprint {
    intptr_t value;
    uint32_t depth; // in words, from the base of the stack
    uint32_t note;  // packs frames() and begins_frame(), so that one store writes both

    static uint32_t note_of(uint frames, bool begins_frame) { return frames << 1 | (uint)begins_frame; }

    // While its walk is going on, the Java frames that this word stands for.
    // Afterwards, all the Java frames from here to the root.
    uint frames() const { return note >> 1; }

    // Whether a walk may stop here, because all that it would read later follows from this word and its place.
    bool begins_frame() const { return (note & 1) != 0; }
  };

  // A compiled frame leaves one footprint, and an interpreted frame three.
  static const uint capacity = 2 * max_depth;
  static const uint most_per_frame = 8;
  static const uint32_t stop_depth = UINT32_MAX;

  // A walk notes its footprints at the start of the array, and at its end moves them in front of those that it met:
  //
  //   | this walk's, innermost first -> ... unused ... | stop | the last walk's, innermost first | end() |
  //
  // The two markers have depths that end the loops, which therefore need no other test.
  Footprint _footprints[capacity];

  // The stack of the last walk.
  uintptr_t _last_sp = 0;
  uintptr_t _last_base = 0;

  Footprint* end() { return _footprints + capacity - 1; }

  static void put_stop_before(Footprint* innermost) { innermost[-1].depth = stop_depth; }

  // Some words point into their own stack. For the same frames on another stack, they point to the same depth there.
  void move_to_stack(uintptr_t base) {
    for (Footprint* footprint = end() - 1; footprint->depth != stop_depth; footprint--) {
      const bool is_pointer = (uintptr_t)footprint->value - _last_sp <= _last_base - _last_sp;
      footprint->value += (intptr_t)(is_pointer ? base - _last_base : 0);
    }
    _last_base = base;
  }

public:
  Footprints() {
    *end() = {};
    forget();
  }

  void forget() { put_stop_before(end()); }

  // One walk's use of the footprints. It must end with keep(), or else with forget().
  class Tracker {
    Footprints& _owner;
    const intptr_t* const _base;
    Footprint* _next;   // where this walk notes its next one
    Footprint* _intact; // this one of the last walk, and all from it to the root, still have their values
    bool _has_noted_all;

    uint32_t depth_of(const intptr_t* slot) const { return (uint32_t)(_base - slot); }

  public:
    // Reads the stack only between `sp` and `base`, whichever thread the last walk was on.
    Tracker(Footprints& footprints, const intptr_t* sp, const intptr_t* base) :
      _owner(footprints), _base(base), _next(footprints._footprints), _has_noted_all(true) {
      if ((uintptr_t)base != footprints._last_base) {
        footprints.move_to_stack((uintptr_t)base);
      }
      footprints._last_sp = (uintptr_t)sp;
      const uint32_t top = depth_of(sp);
      Footprint* footprint = footprints.end() - 1;
      while (footprint->depth <= top && *(base - footprint->depth) == footprint->value) {
        footprint--;
      }
      _intact = footprint + 1;
    }

    // Before the walk begins, about how far it will have to go.
    const intptr_t* end_of_change() const { return _base - _intact->depth; }

    bool has_room_for_frame() const { return _next + most_per_frame < _intact; }

    // A stack that has too many words leaves no footprints.
    void make_room_for_frame() {
      if (!has_room_for_frame()) {
        _next = _owner._footprints;
        _intact = _owner.end();
        _has_noted_all = false;
      }
    }

    // Reads a word of the stack, which stands for so many Java frames, and leaves a footprint on it.
    intptr_t read(const intptr_t* slot, uint frames = 0, bool begins_frame = false) {
      const intptr_t value = *slot;
      *_next++ = {value, depth_of(slot), Footprint::note_of(frames, begins_frame)};
      return value;
    }

    // Whether the rest of the stack, from the frame that this word begins, is as the last walk found it.
    bool meets(const intptr_t* slot) {
      const uint32_t depth = depth_of(slot);
      while (_intact->depth > depth) {
        _intact++;
      }
      return _intact->depth == depth && _intact->begins_frame();
    }

    // The Java frames in that rest.
    uint frames_met() const { return _intact->frames(); }

    // Ends a walk that has met the last one, or else has reached the root.
    void keep(bool has_met) {
      Footprint* outer = has_met ? _intact : _owner.end();
      while (_has_noted_all && _next > _owner._footprints) {
        // Field by field, since reading back several fresh stores as one would stall the processor.
        const Footprint& noted = *--_next;
        outer[-1] = {noted.value, noted.depth, noted.note + Footprint::note_of(outer->frames(), false)};
        outer--;
      }
      put_stop_before(outer);
    }
  };
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERFOOTPRINTS_HPP
