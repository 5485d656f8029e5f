// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERFOOTPRINTS_HPP
#define SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERFOOTPRINTS_HPP

#include "heapsampler/heapSampler.hpp"

// The stack words that led the last walk to the root. A thread's outer frames change slowly, and
// a walk depends on nothing but the words that it reads. So a walk may stop at a frame where the
// last one was, if every word that the last one read from there on still has its value.
//
// The words are compared first, from the root inwards, in one loop whose loads do not depend on
// each other. That alone proves nothing, since a frame that has returned leaves its words behind:
// the walk must still arrive at the frame from the top.
class HeapSampler::Footprints {
  struct Word {
    intptr_t value;
    uint32_t depth; // in words, down from the base of the stack
    // Twice the Java frames that this word stands for, or once it is kept, this and all after it.
    // Plus one if it begins a frame: all that the walk reads later follows from it and its place.
    uint32_t note;
  };

  // A compiled frame takes one word, and an interpreted frame three.
  static const uint capacity = 2560;
  static const uint most_words_per_frame = 8;

  // The last walk's words lie at the end, innermost first, between two words that stop the loops.
  // A walk in progress notes its own from the start.
  Word _words[capacity];

  Word* end() { return _words + capacity - 1; }

  static void begin_at(Word* innermost) { innermost[-1].depth = UINT32_MAX; }

public:
  Footprints() {
    *end() = {};
    forget();
  }

  void forget() { begin_at(end()); }

  // One walk's use of the footprints. It must end with keep(), or else with forget().
  class Tracker {
    Footprints& _footprints;
    const intptr_t* const _base;
    Word* _next;   // to note
    Word* _intact; // this old word, and all after it, still have their values
    bool _is_complete;

    uint32_t depth_of(const intptr_t* slot) const { return (uint32_t)(_base - slot); }

  public:
    // Reads the stack only between `sp` and `base`, whichever thread the last walk was on.
    Tracker(Footprints& footprints, const intptr_t* sp, const intptr_t* base) :
      _footprints(footprints), _base(base), _next(footprints._words), _is_complete(true) {
      const uint32_t top = depth_of(sp);
      Word* word = footprints.end() - 1;
      while (word->depth <= top && *(base - word->depth) == word->value) {
        word--;
      }
      _intact = word + 1;
    }

    // Before the walk begins, about how far it will have to go.
    const intptr_t* end_of_change() const { return _base - _intact->depth; }

    // For the words of one frame.
    bool has_room() const { return _next + most_words_per_frame < _intact; }

    // A stack that has too many words leaves no footprints.
    void make_room() {
      if (!has_room()) {
        _next = _footprints._words;
        _intact = _footprints.end();
        _is_complete = false;
      }
    }

    // Reads a word of the stack, and notes it.
    intptr_t read(const intptr_t* slot, uint frames = 0, bool begins_frame = false) {
      const intptr_t value = *slot;
      *_next++ = {value, depth_of(slot), frames * 2 + begins_frame};
      return value;
    }

    // Whether the rest of the stack, from the frame that this word begins, is as the last walk found it.
    bool meets(const intptr_t* slot) {
      const uint32_t depth = depth_of(slot);
      while (_intact->depth > depth) {
        _intact++;
      }
      return _intact->depth == depth && (_intact->note & 1) != 0;
    }

    // The Java frames in that rest.
    uint frames_met() const { return _intact->note / 2; }

    // Ends a walk that has met the last one, or else has reached the root.
    void keep(bool has_met) {
      Word* place = has_met ? _intact : _footprints.end();
      while (_is_complete && _next > _footprints._words) {
        // Field by field, since reading back several fresh stores as one would stall the processor.
        const Word& word = *--_next;
        place[-1] = {word.value, word.depth, word.note + (place->note & ~1u)};
        place--;
      }
      begin_at(place);
    }
  };
};

#endif // SHARE_HEAPSAMPLER_SAMPLING_HEAPSAMPLERFOOTPRINTS_HPP
