// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_CENSUS_HEAPSAMPLERHOLDINGS_HPP
#define SHARE_HEAPSAMPLER_CENSUS_HEAPSAMPLERHOLDINGS_HPP

#include "heapsampler/paths/heapSamplerPathText.hpp"
#include "heapsampler/stack/heapSamplerOrigins.hpp"

namespace heapsampler {

// What a census found, as a forest of texts. It is copied from the search's tree in the pause, and so outlives the
// classes that it names. Light paths are merged into their nearest heavy ancestor on the way.
class Holdings : public StackObj {
public:
  // A path stays if it holds so much, with all beneath it. A root needs less, since it has no parent to name it by.
  static const uint64_t least_path_weight = 64 * K;
  static const uint64_t least_root_weight = K;

  // One step of a path. Its id is higher than its parent's.
  struct Element {
    uint32_t parent; // Index::none in a root
    uint32_t text;
    uint32_t first_child;
    uint32_t next_sibling;
    uint32_t first_row;
    uint32_t threads; // that a root stands for
    uint64_t objects;
    bool is_remainder; // "[...]" or "[other roots]"
  };

  // Objects of one class at the end of one path. Several rows may have the same of both.
  struct Row {
    uint32_t class_text;
    uint32_t next;
    Amount amount;
  };

private:
  class Copying;

  Memory _memory;
  Strings _texts;
  Blocks<Element> _elements;
  Blocks<Row> _rows;
  uint32_t _first_root;
  Amount _total;
  Origins::Clues _clues;

public:
  Holdings();

  // False if there is no memory.
  bool copy_from(const PathTree& tree);

  uint32_t first_root() const { return _first_root; }
  const Blocks<Element>& elements() const { return _elements; }
  const Strings& texts() const { return _texts; }
  const Amount& total() const { return _total; }
  const Origins::Clues& clues() const { return _clues; }

  template <typename F>
  void for_each_row(uint32_t element, F f) const {
    for (uint32_t row = _elements[element].first_row; row != Index::none; row = _rows[row].next) {
      f(_rows[row]);
    }
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_CENSUS_HEAPSAMPLERHOLDINGS_HPP
