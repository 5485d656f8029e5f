// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/census/heapSamplerHoldings.hpp"
#include "heapsampler/paths/heapSamplerSelection.hpp"
#include "heapsampler/utilities/heapSamplerHash.hpp"
#include "heapsampler/utilities/heapSamplerText.hpp"
#include "oops/instanceKlass.hpp"
#include "runtime/safepoint.hpp"

namespace heapsampler {

static const uint32_t none = Index::none;

// More than a file of 2 MB can have, so this only bounds the pause.
static const uint32_t most_paths = 100 * 1000;

class Holdings::Copying : public StackObj {
  struct ClassText {
    const Klass* klass;
    uint32_t text;
  };

  // Where the objects of a node go.
  struct Home {
    uint32_t element;
    bool is_own;
  };

  Holdings& _holdings;
  const PathTree& _tree;
  Memory& _memory;
  Blocks<Element>& _elements;
  PathText _speller;
  Index _element_index;
  Blocks<ClassText> _class_texts;
  Index _class_index;
  Blocks<Home> _homes; // by node
  Buffer _text;

  uint32_t class_text(const Klass* klass);
  uint32_t element_for(uint32_t parent, const char* text);
  uint32_t step(uint32_t parent, const PathText::Element& spelled);
  uint32_t remainder_of(uint32_t parent);
  void copy_node(uint32_t id, const Selection& selection);
  void copy_tally(const PathTree::Tally& tally);

public:
  Copying(Holdings& holdings, const PathTree& tree) :
    _holdings(holdings),
    _tree(tree),
    _memory(holdings._memory),
    _elements(holdings._elements),
    _speller(tree),
    _element_index(_memory),
    _class_texts(_memory),
    _class_index(_memory),
    _homes(_memory) {}

  bool run();
};

// Also notes where the class came from.
uint32_t Holdings::Copying::class_text(const Klass* klass) {
  const uint64_t hash = Hash::of(p2i(klass), 0);
  const uint32_t id = _class_index.find(hash, [&](uint32_t other) { return _class_texts[other].klass == klass; });
  if (id != none) {
    return _class_texts[id].text;
  }
  _text.clear();
  Text::append_class(_text, klass);
  if (klass->is_instance_klass() && Origins::is_from_folder(InstanceKlass::cast(klass))) {
    _holdings._clues.add_folder_class(_text.text());
  }
  const uint32_t text = _holdings._texts.intern(_text.text());
  _class_index.add(hash, _class_texts, ClassText{klass, text});
  return text;
}

// Without memory this gives the first element, which exists by then.
uint32_t Holdings::Copying::element_for(uint32_t parent, const char* spelled) {
  const uint32_t text = _holdings._texts.intern(spelled);
  const uint64_t hash = Hash::of(parent, text);
  uint32_t id = _element_index.find(hash, [&](uint32_t other) { return _elements[other].parent == parent && _elements[other].text == text; });
  if (id == none) {
    uint32_t& first = parent == none ? _holdings._first_root : _elements[parent].first_child;
    if ((id = _element_index.add(hash, _elements, Element{parent, text, none, first, none, 0, 0, false})) == none) {
      return 0;
    }
    first = id;
  }
  return id;
}

// Nodes whose classes differ only in an address, as those of lambdas do, have one text. A run is met once for each way out of it.
uint32_t Holdings::Copying::step(uint32_t parent, const PathText::Element& spelled) {
  const uint32_t id = element_for(parent, spelled.text);
  Element& element = _elements[id];
  element.objects = spelled.is_run ? MAX2(element.objects, spelled.objects) : element.objects + spelled.objects;
  element.threads = _tree.links().threads_of(spelled.link);
  if (const Klass* const holder = _tree.links()[spelled.link].holder) {
    class_text(holder);
  }
  return id;
}

uint32_t Holdings::Copying::remainder_of(uint32_t parent) {
  const uint32_t id = element_for(parent, parent == none ? Links::other_roots_text : Links::cut_text);
  if (id < _elements.length()) {
    _elements[id].is_remainder = true;
  }
  return id;
}

void Holdings::Copying::copy_node(uint32_t id, const Selection& selection) {
  const uint32_t parent = _tree.nodes()[id].parent;
  Home home = parent == none ? Home{none, true} : _homes[parent];
  const bool stays = selection.is_kept(id) || (parent == none && selection.weight(id) >= least_root_weight);
  if (stays && home.is_own && !_tree.is_cut(id) && _tree.nodes()[id].link != Links::other_roots) {
    _speller.for_each_step_to(id, [&](const PathText::Element& spelled) { home.element = step(home.element, spelled); });
  } else if (home.is_own) {
    home = {remainder_of(home.element), false};
  }
  _homes.append(home);
}

void Holdings::Copying::copy_tally(const PathTree::Tally& tally) {
  uint32_t element = _homes[tally.node].element;
  if (_homes[tally.node].is_own) {
    _speller.for_each_last_step(tally.node, tally.klass, [&](const PathText::Element& spelled) { element = step(element, spelled); });
  }
  if (_holdings._rows.append({class_text(tally.klass), _elements[element].first_row, tally.amount})) {
    _elements[element].first_row = _holdings._rows.length() - 1;
  }
  _holdings._total.add(tally.amount);
}

bool Holdings::Copying::run() {
  const uint32_t count = _tree.nodes().length();
  Selection selection(_memory, count, [&](uint32_t node) { return _tree.nodes()[node].parent; });
  if (_memory.ran_short()) {
    return false;
  }
  _tree.tallies().for_each([&](const PathTree::Tally& tally) { selection.add_weight(tally.node, tally.amount.weight()); });
  selection.choose(least_path_weight, most_paths);
  for (uint32_t id = 0; id < count && !_memory.ran_short(); id++) {
    copy_node(id, selection);
  }
  _tree.tallies().for_each([&](const PathTree::Tally& tally) {
    if (tally.klass != nullptr && tally.amount.objects > 0 && !_memory.ran_short()) {
      copy_tally(tally);
    }
  });
  return !_memory.ran_short() && !_text.has_failed() && !_speller.has_failed();
}

Holdings::Holdings() :
  _memory(Memory::transient), _texts(_memory), _elements(_memory), _rows(_memory), _first_root(none), _total(), _clues(_memory) {}

bool Holdings::copy_from(const PathTree& tree) {
  assert_at_safepoint();
  Origins::look_for_main_class();
  return Copying(*this, tree).run();
}

} // namespace heapsampler
