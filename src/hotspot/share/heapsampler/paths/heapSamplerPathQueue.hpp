// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHQUEUE_HPP
#define SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHQUEUE_HPP

#include "heapsampler/utilities/heapSamplerMemory.hpp"
#include "utilities/debug.hpp"

namespace heapsampler {

// The objects that a search has yet to look into: a queue of words that can be taken from
// either end, and gives its memory back as it shrinks.
class PathQueue {
  static const uint block_length = 4 * K;

  struct Block {
    Block* previous;
    Block* next;
    uint64_t words[block_length];
  };

  Memory& _memory;
  Block* _first;
  Block* _last;
  Block* _spare; // so that hovering at a block's edge costs nothing
  uint _head;    // in _first
  uint _tail;    // in _last
  size_t _length;

  void recycle(Block* block) {
    _memory.free(_spare, sizeof(Block));
    _spare = block;
  }

public:
  explicit PathQueue(Memory& memory) :
    _memory(memory), _first(nullptr), _last(nullptr), _spare(nullptr), _head(0), _tail(block_length), _length(0) {}

  ~PathQueue() {
    for (Block* next; _first != nullptr; _first = next) {
      next = _first->next;
      recycle(_first);
    }
    recycle(nullptr);
  }

  size_t length() const { return _length; }

  // False if there is no memory.
  bool push(uint64_t word) {
    if (_tail == block_length) {
      Block* const block = _spare != nullptr ? _spare : (Block*)_memory.allocate(sizeof(Block));
      if (block == nullptr) {
        return false;
      }
      _spare = nullptr;
      block->previous = _last;
      block->next = nullptr;
      (_last == nullptr ? _first : _last->next) = block;
      _last = block;
      _tail = 0;
    }
    _last->words[_tail++] = word;
    _length++;
    return true;
  }

  // The word that is this far from an end, if that is cheap to find; else 0.
  uint64_t peek(uint distance, bool from_last) const {
    if (distance >= _length) {
      return 0;
    }
    return from_last ? (distance < _tail ? _last->words[_tail - 1 - distance] : 0)
                     : (_head + distance < block_length ? _first->words[_head + distance] : 0);
  }

  // Calls f(word), which may change it, for each word.
  template <typename F>
  void for_each(F f) {
    for (Block* block = _first; block != nullptr; block = block->next) {
      for (uint i = block == _first ? _head : 0; i < (block == _last ? _tail : uint{block_length}); i++) {
        f(block->words[i]);
      }
    }
  }

  uint64_t take_first() {
    assert(_length > 0, "must not be empty");
    if (_head == block_length) {
      _first = _first->next;
      recycle(_first->previous);
      _head = 0;
    }
    _length--;
    return _first->words[_head++];
  }

  uint64_t take_last() {
    assert(_length > 0, "must not be empty");
    if (_tail == 0) {
      _last = _last->previous;
      recycle(_last->next);
      _last->next = nullptr;
      _tail = block_length;
    }
    _length--;
    return _last->words[--_tail];
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHQUEUE_HPP
