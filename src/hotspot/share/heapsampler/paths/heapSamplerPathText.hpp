// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHTEXT_HPP
#define SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHTEXT_HPP

#include "heapsampler/paths/heapSamplerPathTree.hpp"

namespace heapsampler {

// Spells out the paths of a PathTree, with their runs put back in. Only in the pause, while the classes still exist.
class PathText : public StackObj {
public:
  static constexpr const char* separator = " -> ";

  struct Element {
    const char* text; // valid during the call
    uint64_t objects; // that the search met there
    uint32_t link;    // the first, if it names several
    bool is_run;
  };

private:
  static const uint most_runs = 8;

  const PathTree& _tree;
  const Links& _links;
  Buffer _text;

  uint find_runs(const PathTree::Node& node, const Klass* next, uint32_t next_link, uint32_t* runs) const;
  uint spell_runs(const uint32_t* runs, uint first, uint count);

  template <typename F>
  void for_each_run(const PathTree::Node& node, const Klass* next, uint32_t next_link, F f) {
    uint32_t runs[most_runs];
    const uint count = find_runs(node, next, next_link, runs);
    for (uint first = 0, end; first < count; first = end) {
      end = spell_runs(runs, first, count);
      f(Element{_text.text(), node.objects + node.objects_by_run, runs[first], true});
    }
  }

public:
  explicit PathText(const PathTree& tree) : _tree(tree), _links(tree.links()) {}

  // Calls f(element) for each element that this node adds to the path of its parent.
  template <typename F>
  void for_each_step_to(uint32_t id, F f) {
    const PathTree::Node& node = _tree.nodes()[id];
    const Links::Link& link = _links[node.link];
    if (node.parent != Index::none && link.offset >= 0 && !Links::is_static_offset(link.offset)) {
      for_each_run(_tree.nodes()[node.parent], link.holder, node.link, f);
    }
    _text.clear();
    _links.append_text(_text, node.link);
    f(Element{_text.text(), _tree.is_cut(id) ? 0 : node.objects, node.link, false});
  }

  // The same for what an object of this class adds to the path of its node.
  template <typename F>
  void for_each_last_step(uint32_t id, const Klass* klass, F f) {
    for_each_run(_tree.nodes()[id], klass, Index::none, f);
  }

  // The whole path to an object of this class.
  template <typename F>
  void for_each_element(uint32_t id, const Klass* klass, F f) {
    uint32_t path[PathTree::max_length + 2];
    uint length = 0;
    for (uint32_t node = id; node != Index::none; node = _tree.nodes()[node].parent) {
      path[length++] = node;
    }
    while (length > 0) {
      for_each_step_to(path[--length], f);
    }
    for_each_last_step(id, klass, f);
  }

  bool has_failed() const { return _text.has_failed(); }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHTEXT_HPP
