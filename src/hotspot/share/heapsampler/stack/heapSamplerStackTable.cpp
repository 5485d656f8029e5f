// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/stack/heapSamplerStackTable.hpp"

namespace heapsampler {

void StackTable::Cursor::move_to_new(const StackDelta& delta) {
  // A delta may add frames that were there before, and these need not be stored again.
  const uint comparable = MIN2(_in_common, delta.depth());
  uint same = MIN2<uint>(delta.shared, comparable);
  while (same < comparable && _frames[same] == delta.added_frames[same - delta.shared]) {
    same++;
  }
  _in_common = same;
  apply(delta);
}

uint32_t StackTable::add(const uint32_t* frames, uint depth, uint32_t relative, uint in_common) {
  // Skip the ancestors that would give no frame, so that reading takes at most a step for each frame.
  while (in_common > 0 && header_of(relative)->inherited >= in_common) {
    relative = header_of(relative)->parent;
  }
  const uint own = depth - in_common;
  if (own == 0 && header_of(relative)->depth() == depth) {
    return relative;
  }
  const uint32_t length = sizeof(Header) / sizeof(uint32_t) + own;
  Header* const header = reinterpret_cast<Header*>(_words.extend(length));
  if (header == nullptr) {
    return Index::none;
  }
  *header = {relative, (uint16_t)in_common, (uint16_t)own};
  memcpy(header->own_frames(), frames + in_common, own * sizeof(uint32_t));
  return _words.length() - length;
}

uint32_t StackTable::add(Cursor& cursor) {
  const uint32_t id = add(cursor._frames, cursor._depth, cursor._relative, cursor._in_common);
  if (id != Index::none) {
    cursor._relative = id;
    cursor._in_common = cursor._depth;
  }
  return id;
}

uint StackTable::read(uint32_t id, uint32_t* frames) const {
  Header* header = header_of(id);
  const uint depth = header->depth();
  for (uint missing = depth;; header = header_of(header->parent)) {
    memcpy(frames + header->inherited, header->own_frames(), (missing - header->inherited) * sizeof(uint32_t));
    missing = header->inherited;
    if (missing == 0) {
      return depth;
    }
  }
}

} // namespace heapsampler
