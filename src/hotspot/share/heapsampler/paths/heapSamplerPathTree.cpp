// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "classfile/vmSymbols.hpp"
#include "heapsampler/paths/heapSamplerPathTree.hpp"
#include "heapsampler/utilities/heapSamplerText.hpp"
#include "oops/fieldStreams.inline.hpp"
#include "oops/instanceKlass.inline.hpp"

namespace heapsampler {

static const char* const separator = " -> ";

// Classes count by their names. So all copies of a class that a leak of loaders keeps share their paths,
// and the number of objects on such a path shows that there are many.
static const Symbol* name_of(const Klass* klass) {
  return klass == nullptr ? nullptr : klass->name();
}

static bool has_fields_of(const Klass* klass, const Klass* declarer) {
  while (klass != nullptr && klass->name() != name_of(declarer)) {
    klass = klass->super();
  }
  return klass != nullptr;
}

PathTree::PathTree(size_t max_bytes) :
  _memory(Memory::transient),
  _max_bytes(max_bytes),
  _root_texts(_memory),
  _root_nodes(_memory),
  _links(_memory),
  _nodes(_memory),
  _moves(_memory),
  _link_index(_memory),
  _move_index(_memory),
  _recent(_memory.allocate_zeroed<Recent>(recent_count)),
  _moves_before_pruning(32 * K) {}

PathTree::~PathTree() {
  _memory.free(_recent, recent_count * sizeof(Recent));
}

size_t PathTree::bytes() const {
  return _memory.size();
}

uint32_t PathTree::root(const Buffer& text) {
  const uint32_t id = text.has_failed() ? Index::none : _root_texts.intern(text.text());
  if (id == _root_nodes.length() && _nodes.length() < cut && _nodes.append({Index::none, id, Index::none, 0, 0, 0})) {
    _root_nodes.append(_nodes.length() - 1);
  }
  return id < _root_nodes.length() ? _root_nodes[id] : Index::none;
}

// Half of a list is nearer to its one end and half to the other, yet it is one leak.
PathTree::Link PathTree::join_list_ends(const Link& link, const Symbol* type) {
  Link joined = {link.holder, nullptr, nullptr, 0, false};
  for (JavaFieldStream field(const_cast<InstanceKlass*>(InstanceKlass::cast(link.holder))); !field.done(); field.next()) {
    if (field.signature() != type || type == vmSymbols::object_signature() || field.access_flags().is_static()) {
      continue;
    }
    if (field.name()->equals("first") || field.name()->equals("head")) {
      joined.field = field.name();
      joined.offset = field.offset();
    } else if (field.name()->equals("last") || field.name()->equals("tail")) {
      joined.twin = field.name();
    }
  }
  return joined.field != nullptr && joined.twin != nullptr && (link.field == joined.field || link.field == joined.twin) ? joined : link;
}

PathTree::Link PathTree::resolve(const Klass* klass, int offset, bool is_static) {
  for (const Klass* holder = klass; holder != nullptr; holder = holder->super()) {
    for (AllFieldStream field(const_cast<InstanceKlass*>(InstanceKlass::cast(holder))); !field.done(); field.next()) {
      if (field.offset() == offset && field.access_flags().is_static() == is_static) {
        const Link link = {holder, field.name(), nullptr, offset, is_static};
        return is_static ? link : join_list_ends(link, field.signature());
      }
    }
  }
  return {klass, nullptr, nullptr, offset, is_static};
}

uint32_t PathTree::link_id(const Klass* klass, int offset) {
  const bool is_field = offset >= 0;
  const bool is_static = is_field && static_offset(offset) == offset;
  const Link link = is_field ? resolve(klass, offset & ~static_offset(0), is_static)
                             : Link{offset == array_element ? klass : nullptr, nullptr, nullptr, offset, false};
  const uint64_t hash = Hash::of(p2i(name_of(link.holder)), link.offset);
  const uint32_t id = _link_index.find(hash, [&](uint32_t other) {
    const Link& known = _links[other];
    return name_of(known.holder) == name_of(link.holder) && known.offset == link.offset && known.field == link.field &&
           known.is_static == is_static;
  });
  return id != Index::none ? id : _link_index.add(hash, _links, link);
}

// If the link would make the path end in the same sequence twice, the node after the first time.
uint32_t PathTree::end_of_first_round(uint32_t from, uint32_t link) const {
  uint32_t links[2 * longest_repeat] = {link}; // last first
  uint32_t nodes[2 * longest_repeat] = {};
  uint count = 1;
  for (uint32_t node = from; count < ARRAY_SIZE(links) && _nodes[node].length > 0; node = _nodes[node].parent, count++) {
    links[count] = _nodes[node].link;
    nodes[count] = node;
  }
  for (uint length = 1; 2 * length <= count; length++) {
    if (memcmp(links, links + length, length * sizeof(uint32_t)) == 0) {
      return nodes[length];
    }
  }
  return Index::none;
}

uint32_t PathTree::follow_slowly(uint32_t from, const Klass* klass, int offset, const Klass* target) {
  const uint32_t link = (from & cut) != 0 ? Index::none : link_id(klass, offset);
  if (link == Index::none) {
    return from | cut;
  }
  const uint64_t hash = hash_of_move(from, link);
  uint32_t id = _move_index.find(hash, [&](uint32_t other) { return _moves[other].from == from && _moves[other].link == link; });
  if (id == Index::none && bytes() < _max_bytes) {
    id = _move_index.add(hash, _moves, Move{from, link, Index::none, Index::none, false});
  }
  if (id == Index::none) {
    return from | cut;
  }
  Move& move = _moves[id];
  if (_links[link].field != nullptr && !_links[link].is_static && has_fields_of(target, _links[link].holder)) {
    if (!move.is_run) {
      move.is_run = true;
      move.next_run = _nodes[from].first_run;
      _nodes[from].first_run = id;
    }
    return from;
  }
  if (move.to == Index::none) {
    move.to = end_of_first_round(from, link);
  }
  if (move.to == Index::none) {
    const uint32_t length = _nodes[from].length + 1;
    move.to = length <= max_length && _nodes.length() < cut && _nodes.append({from, link, Index::none, length, 0, 0})
              ? _nodes.length() - 1 : from | cut;
  }
  return move.to;
}

static void append_field_name(Buffer& out, const Symbol* name) {
  Text::append_utf8(out, (const char*)name->bytes(), name->utf8_length());
}

void PathTree::append_link(Buffer& out, const Link& link) const {
  out.append(separator);
  if (link.offset <= first_thread_local) {
    return out.print("[thread-local %s]", _root_texts[first_thread_local - link.offset]);
  }
  if (link.holder == nullptr) {
    out.append(link.offset == soft_reference ? "[soft reference]" : link.offset == finalizer ? "[finalizer]" :
               link.offset == class_of ? "[class]" : "[class loader data]");
    return;
  }
  Text::append_class(out, link.holder);
  if (link.field != nullptr) {
    out.append('.');
    append_field_name(out, link.field);
  }
  if (link.twin != nullptr) {
    out.append('|');
    append_field_name(out, link.twin);
  }
}

// A node may be shared by objects of many classes. Only the runs that can lead to `next` matter.
void PathTree::append_runs(const Description& out, const Node& node, const Klass* next, uint32_t next_link) const {
  const uint most = 8;
  const Link* runs[most];
  uint count = 0;
  for (uint32_t id = node.first_run; id != Index::none && next != nullptr && count < most; id = _moves[id].next_run) {
    const Link& link = _links[_moves[id].link];
    if (has_fields_of(next, link.holder)) {
      uint place = count++;
      for (; place > 0 && runs[place - 1]->offset > link.offset; place--) {
        runs[place] = runs[place - 1];
      }
      runs[place] = &link;
    }
  }
  if (count == 1 && next_link != Index::none && runs[0] == &_links[next_link]) {
    return; // the run goes on by the same link, to an object of another class
  }
  for (uint i = 0; i < count; i++) {
    if (i == 0 || runs[i]->holder != runs[i - 1]->holder) {
      append_link(out.text, *runs[i]);
      out.objects.print(" " UINT64_FORMAT, (uint64_t)node.objects + node.objects_by_run);
    } else {
      out.text.append('|');
      append_field_name(out.text, runs[i]->field);
    }
  }
}

void PathTree::describe(uint32_t last, const Klass* klass, const Description& out) const {
  const Node* path[max_length + 1];
  const uint length = _nodes[last & ~cut].length;
  for (uint32_t node = last & ~cut; node != Index::none; node = _nodes[node].parent) {
    path[_nodes[node].length] = &_nodes[node];
  }
  out.text.append(_root_texts[path[0]->link]);
  out.objects.print("%u", path[0]->objects);
  for (uint i = 1; i <= length; i++) {
    const Link& link = _links[path[i]->link];
    append_runs(out, *path[i - 1], link.is_static ? nullptr : link.holder, path[i]->link);
    append_link(out.text, link);
    out.objects.print(" %u", path[i]->objects);
  }
  if ((last & cut) != 0) {
    out.text.print("%s[...]", separator);
    out.objects.append(" 0");
  } else {
    append_runs(out, *path[length], klass, Index::none);
  }
}

} // namespace heapsampler
