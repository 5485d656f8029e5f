// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERLEVEL_HPP
#define SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERLEVEL_HPP

#include "heapsampler/paths/heapSamplerPathTree.hpp"

namespace heapsampler {

// An object that the search has reached and has yet to look into: its word (see Marks), and the move that led to it.
class Waiting {
  uint64_t _bits;

public:
  Waiting() = default;
  Waiting(size_t word, uint32_t move) : _bits((uint64_t)word << PathTree::move_bits | move) {}

  size_t word() const { return (size_t)(_bits >> PathTree::move_bits); }
  uint32_t move() const { return (uint32_t)_bits & right_n_bits(PathTree::move_bits); }
};

// A queue of waiting objects, in which any can be read or written by its distance from the first.
// It gives its memory back as it shrinks.
class WaitingQueue {
  static const size_t block_length = 4 * K;

public:
  // Keeps the blocks that queues are done with, since malloc would give them to the system and fetch them again.
  class Pool {
    friend class WaitingQueue;

    Memory& _memory;
    void* _first = nullptr; // each begins with a pointer to the next

    Waiting* take();
    void give(Waiting* block);

  public:
    explicit Pool(Memory& memory) : _memory(memory) {}
    ~Pool();
  };

private:
  Pool& _pool;
  Blocks<Waiting*> _blocks; // those before the one with _first are back in the pool
  size_t _first = 0;
  size_t _end = 0;

  bool add_blocks(size_t end);
  void give_blocks_back(size_t new_first);

public:
  explicit WaitingQueue(Pool& pool) : _pool(pool), _blocks(pool._memory) {}
  ~WaitingQueue();

  size_t length() const { return _end - _first; }
  Waiting& operator[](size_t index) const { return _blocks[(uint32_t)((_first + index) / block_length)][(_first + index) % block_length]; }

  // Calls f(first, count, done) for each run of adjacent places among `count` from `index` on. `done` counts those before it.
  template <typename F>
  void for_each_run(size_t index, size_t count, F f) const {
    for (size_t done = 0, run; done < count; done += run) {
      run = MIN2(count - done, block_length - (_first + index + done) % block_length);
      f(&(*this)[index + done], run, done);
    }
  }

  // Adds so many uninitialized places. False if there is no memory.
  bool extend(size_t count) {
    if (_end + count > _blocks.length() * block_length && !add_blocks(_end + count)) {
      return false;
    }
    _end += count;
    return true;
  }

  void push(Waiting waiting) {
    if (extend(1)) {
      (*this)[length() - 1] = waiting;
    }
  }

  // Calls f(waiting), which may change it.
  template <typename F>
  void for_each(F f) {
    for (size_t i = 0; i < length(); i++) {
      f((*this)[i]);
    }
  }

  void drop_first(size_t count) {
    assert(count <= length(), "must have so many");
    // A long list has a level for each link, so emptying a short queue must cost next to nothing.
    if (_blocks.length() > 1) {
      give_blocks_back(_first + count);
    }
    _first += count;
    if (_first == _end) {
      _first = _end = 0;
    }
  }
};

// Objects that wait at the same distance from the roots.
//
// A wide array would upset the even division of a level among the workers. So its elements are read after all
// the level's objects, when their number is known.
struct Level : public CHeapObj<mtServiceability> {
  static const int widest_narrow_array = 16;

  struct WideArray {
    Waiting elements; // the array, with the move to its elements
    int length;
  };

  WaitingQueue objects;
  Blocks<WideArray> arrays;
  uint32_t next_array = 0;
  int next_element = 0; // of that array
  Level* below = nullptr; // in a stack of levels

  Level(Memory& memory, WaitingQueue::Pool& pool) : objects(pool), arrays(memory) {}

  bool is_done() const { return objects.length() == 0 && arrays.length() == 0; }

  template <typename F>
  void for_each(F f) {
    objects.for_each(f);
    for (uint32_t i = next_array; i < arrays.length(); i++) {
      f(arrays[i].elements);
    }
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERLEVEL_HPP
