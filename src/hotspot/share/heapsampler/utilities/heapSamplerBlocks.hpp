// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERBLOCKS_HPP
#define SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERBLOCKS_HPP

#include "heapsampler/utilities/heapSamplerMemory.hpp"
#include "utilities/debug.hpp"
#include "utilities/powerOfTwo.hpp"

namespace heapsampler {

// An array of plain data that grows by small blocks, so its memory follows its length
// closely and its elements never move. Changes need the owner's lock. If it is never
// truncated, an element that was appended under that lock can be read without it.
template <typename T>
class Blocks {
public:
  // A power of two that makes a block about 8 KiB.
  static const uint32_t block_length = sizeof(T) > 32 ? 128 : sizeof(T) > 16 ? 256 : sizeof(T) > 8 ? 512 : 8 * K / sizeof(T);

private:
  // Outgrown directories are kept for the readers that hold no lock.
  struct Directory {
    Directory* outgrown;
    size_t capacity;
    T* blocks[1];

    T*& at(size_t index) { return (&blocks[0])[index]; }
    static size_t bytes(size_t capacity) { return sizeof(Directory) + capacity * sizeof(T*); }
  };

  // Copying a larger directory at once would hold up the program.
  static const size_t largest_to_copy_at_once = 1024;

  Memory& _memory;
  Directory* volatile _directory;
  Directory* _successor; // of a large directory; it is filled while the second half of that is
  uint32_t _block_count;
  uint32_t _length;

  Directory* new_directory(size_t capacity) {
    Directory* const directory = (Directory*)_memory.allocate(Directory::bytes(capacity));
    if (directory != nullptr) {
      directory->outgrown = _directory;
      directory->capacity = capacity;
    }
    return directory;
  }

  // Makes sure that the directory, and its successor if it needs one by now, has a place for one more block.
  bool make_room_in_directory() {
    const size_t capacity = _directory == nullptr ? 0 : _directory->capacity;
    if (_block_count == capacity) {
      Directory* const grown = _successor != nullptr ? _successor : new_directory(MAX2<size_t>(capacity * 2, 8));
      if (grown == nullptr) {
        return false;
      }
      if (_successor == nullptr && capacity > 0) {
        memcpy(grown->blocks, _directory->blocks, capacity * sizeof(T*));
      }
      _successor = nullptr;
      Atomic::release_store(&_directory, grown);
    }
    return !fills_successor() || _successor != nullptr || (_successor = new_directory(_directory->capacity * 2)) != nullptr;
  }

  bool fills_successor() const { return _directory->capacity > largest_to_copy_at_once && _block_count >= _directory->capacity / 2; }

  NOINLINE bool add_block() {
    if (_block_count >= max_jint / block_length) {
      _memory.set_ran_short();
      return false;
    }
    T* const block = make_room_in_directory() ? (T*)_memory.allocate(block_length * sizeof(T)) : nullptr;
    if (block == nullptr) {
      return false;
    }
    if (fills_successor()) {
      // Blocks are added in order, so the earlier one is copied again whenever it may have been replaced.
      const size_t earlier = _block_count - _directory->capacity / 2;
      _successor->at(earlier) = _directory->at(earlier);
      _successor->at(_block_count) = block;
    }
    _directory->at(_block_count++) = block;
    return true;
  }

public:
  explicit Blocks(Memory& memory) : _memory(memory), _directory(nullptr), _successor(nullptr), _block_count(0), _length(0) {}
  NONCOPYABLE(Blocks);

  ~Blocks() {
    truncate(0);
    for (Directory* directory = _successor != nullptr ? _successor : _directory; directory != nullptr;) {
      Directory* const outgrown = directory->outgrown;
      _memory.free(directory, Directory::bytes(directory->capacity));
      directory = outgrown;
    }
  }

  uint32_t length() const { return _length; }

  T& operator[](uint32_t index) const {
    T* const* const blocks = Atomic::load_acquire(&_directory)->blocks;
    return blocks[index / block_length][index % block_length];
  }

  // Adds `count` uninitialized elements that are adjacent in memory, after padding if
  // need be, so the first has the index length() - count. Null if there is no memory.
  T* extend(uint32_t count) {
    assert(count > 0 && count <= block_length, "must fit in a block");
    const uint32_t left_in_block = block_length - _length % block_length;
    const uint32_t first = count <= left_in_block ? _length : _length + left_in_block;
    if (first / block_length >= _block_count && !add_block()) {
      return nullptr;
    }
    _length = first + count;
    return &(*this)[first];
  }

  bool append(const T& element) {
    T* const place = extend(1);
    if (place != nullptr) {
      *place = element;
    }
    return place != nullptr;
  }

  // Frees no memory.
  void remove_last() {
    assert(_length > 0, "must not be empty");
    _length--;
  }

  // Frees up to `most` unused blocks, but keeps the memory for `spare` more elements. Returns how many it freed.
  uint32_t free_blocks(uint32_t spare, uint32_t most) {
    uint32_t freed = 0;
    for (; freed < most && (uint64_t)_block_count * block_length >= (uint64_t)_length + spare + block_length; freed++) {
      _memory.free(_directory->at(--_block_count), block_length * sizeof(T));
    }
    return freed;
  }

  // Keeps the memory for `spare` more elements.
  void truncate(uint32_t length, uint32_t spare = 0) {
    assert(length <= _length, "cannot grow");
    _length = length;
    free_blocks(spare, UINT32_MAX);
  }

  // Calls f(element) for each element, in order.
  template <typename F>
  void for_each(F f) const {
    for (uint32_t first = 0; first < _length; first += block_length) {
      T* element = &(*this)[first];
      for (T* const end = element + MIN2(uint32_t{block_length}, _length - first); element < end; element++) {
        f(*element);
      }
    }
  }

  // Keeps, in order, the elements for which keep(element) is true. Frees no memory.
  template <typename F>
  void retain(F keep) {
    uint32_t kept = 0;
    for_each([&](T& element) {
      if (keep(element)) {
        T& place = (*this)[kept++];
        if (&place != &element) {
          place = element;
        }
      }
    });
    _length = kept;
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERBLOCKS_HPP
