// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERCOPYABLE_HPP
#define SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERCOPYABLE_HPP

#include "heapsampler/utilities/heapSamplerBlocks.hpp"

namespace heapsampler {

// Blocks that can be copied a slice at a time while they go on changing. A copy still shows the
// moment when it began, because a block is given to all unfinished copies before it changes.
// Appending needs no such care: it touches nothing that a copy still lacks. Guarded by the owner's lock.
template <typename T>
class Copyable : public Blocks<T> {
  using Base = Blocks<T>;

  static uint32_t blocks_for(uint32_t length) { return (length + block_length - 1) / block_length; }

public:
  using Base::block_length;

  // Its memory is outside the limit. The steps are has_room_for() until that is true, with
  // make_room() outside the lock in between, then begin(), and then advance() until it is finished.
  class Copy {
    friend class Copyable;

    Memory _memory;
    T* _elements = nullptr;
    bool* _has_block = nullptr;
    uint32_t _capacity = 0;
    uint32_t _length = 0;
    uint32_t _next_block = 0;
    Copyable* _source = nullptr; // null unless the copy is unfinished
    Copy* _next = nullptr;       // of the same source

    void take_block(uint32_t block) {
      const uint32_t first = block * block_length;
      if (first < _length && !_has_block[block]) {
        _has_block[block] = true;
        memcpy(_elements + first, &(*_source)[first], MIN2(_length - first, uint32_t{block_length}) * sizeof(T));
      }
    }

  public:
    Copy() : _memory(Memory::transient) {}
    ~Copy() { release(); }

    void release() {
      assert(_source == nullptr, "the source still points to it");
      _memory.free(_elements, _capacity * sizeof(T));
      _memory.free(_has_block, blocks_for(_capacity));
      _elements = nullptr;
      _has_block = nullptr;
      _capacity = 0;
    }

    bool has_room_for(const Copyable& source) {
      _length = source.length();
      return _length <= _capacity;
    }

    // Leaves room for what the source gains meanwhile. Zeroing takes the page faults before the lock is taken.
    bool make_room() {
      if (_length <= _capacity) {
        return true;
      }
      release();
      _capacity = _length + _length / 8 + 256;
      _elements = _memory.allocate_zeroed<T>(_capacity);
      _has_block = _memory.allocate_zeroed<bool>(blocks_for(_capacity));
      return !_memory.ran_short();
    }

    void begin(Copyable& source) {
      assert(_length == source.length() && _length <= _capacity, "has_room_for() comes first");
      _source = &source;
      _next = source._copies;
      source._copies = this;
    }

    // Copies some 256 KiB. False once it is finished.
    bool advance() {
      if (_source == nullptr) {
        return false;
      }
      for (const uint32_t end = _next_block + 32; _next_block < end; _next_block++) {
        take_block(_next_block);
      }
      if (_next_block < blocks_for(_length)) {
        return true;
      }
      Copy** link = &_source->_copies;
      while (*link != this) {
        link = &(*link)->_next;
      }
      *link = _next;
      _source = nullptr;
      return false;
    }

    uint32_t length() const { return _length; }
    T& operator[](uint32_t index) const { return _elements[index]; }
  };

private:
  Copy* _copies = nullptr; // the unfinished ones

  NOINLINE void give_to_copies(uint32_t block) {
    for (Copy* copy = _copies; copy != nullptr; copy = copy->_next) {
      copy->take_block(block);
    }
  }

  // These would change elements behind the copies' backs.
  using Base::for_each;
  using Base::retain;
  using Base::truncate;

public:
  explicit Copyable(Memory& memory) : Base(memory) {}

  const T& operator[](uint32_t index) const { return Base::operator[](index); }

  T& change(uint32_t index) {
    if (_copies != nullptr) {
      give_to_copies(index / block_length);
    }
    return Base::operator[](index);
  }

  // Frees no memory.
  void remove_last() {
    change(this->length() - 1);
    Base::remove_last();
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERCOPYABLE_HPP
