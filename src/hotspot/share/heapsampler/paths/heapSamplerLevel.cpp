// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/paths/heapSamplerLevel.hpp"

namespace heapsampler {

Waiting* WaitingQueue::Pool::take() {
  void* const block = _first;
  if (block == nullptr) {
    return (Waiting*)_memory.allocate(block_length * sizeof(Waiting));
  }
  memcpy(&_first, block, sizeof(_first));
  return (Waiting*)block;
}

void WaitingQueue::Pool::give(Waiting* block) {
  memcpy((void*)block, &_first, sizeof(_first));
  _first = block;
}

WaitingQueue::Pool::~Pool() {
  while (_first != nullptr) {
    _memory.free(take(), block_length * sizeof(Waiting));
  }
}

WaitingQueue::~WaitingQueue() {
  for (uint32_t i = (uint32_t)(_first / block_length); i < _blocks.length(); i++) {
    _pool.give(_blocks[i]);
  }
}

bool WaitingQueue::add_blocks(size_t end) {
  while (end > _blocks.length() * block_length) {
    Waiting* const block = _pool.take();
    if (block == nullptr) {
      return false;
    }
    if (!_blocks.append(block)) {
      _pool.give(block);
      return false;
    }
  }
  return true;
}

void WaitingQueue::give_blocks_back(size_t new_first) {
  const bool is_emptied = new_first == _end;
  for (size_t i = _first / block_length; i < (is_emptied ? _blocks.length() : new_first / block_length); i++) {
    _pool.give(_blocks[(uint32_t)i]);
  }
  if (is_emptied) {
    _blocks.truncate(0, 1);
  }
}

} // namespace heapsampler
