// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/paths/heapSamplerPathText.hpp"

namespace heapsampler {

// A node may be shared by objects of many classes. Only the runs that can lead to `next` matter.
// They come in the order of their fields.
uint PathText::find_runs(const PathTree::Node& node, const Klass* next, uint32_t next_link, uint32_t* runs) const {
  uint count = 0;
  for (uint32_t move = node.first_run; move != Index::none && count < most_runs; move = _tree.moves()[move].next_run) {
    const uint32_t link = _tree.moves()[move].link;
    if (_links[link].is_run_to(next)) {
      uint place = count++;
      for (; place > 0 && _links[runs[place - 1]].offset > _links[link].offset; place--) {
        runs[place] = runs[place - 1];
      }
      runs[place] = link;
    }
  }
  // A run that goes on by the same link, to an object of another class, is named once.
  return count == 1 && runs[0] == next_link ? 0 : count;
}

// The runs of one class are one element. Returns where the next element's begin.
uint PathText::spell_runs(const uint32_t* runs, uint first, uint count) {
  _text.clear();
  _links.append_text(_text, runs[first]);
  uint end = first + 1;
  for (; end < count && _links[runs[end]].holder == _links[runs[first]].holder; end++) {
    _text.append('|');
    Links::append_field_name(_text, _links[runs[end]].field);
  }
  return end;
}

} // namespace heapsampler
