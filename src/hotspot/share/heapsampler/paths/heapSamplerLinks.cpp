// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "classfile/vmSymbols.hpp"
#include "heapsampler/paths/heapSamplerLinks.hpp"
#include "heapsampler/utilities/heapSamplerHash.hpp"
#include "heapsampler/utilities/heapSamplerText.hpp"
#include "oops/fieldStreams.inline.hpp"
#include "oops/instanceKlass.inline.hpp"

namespace heapsampler {

using Link = Links::Link;

static const Symbol* name_of(const Klass* klass) {
  return klass == nullptr ? nullptr : klass->name();
}

bool Link::is_run_to(const Klass* target) const {
  if (field == nullptr || offset < 0 || is_static_offset(offset)) {
    return false;
  }
  while (target != nullptr && target->name() != holder->name()) {
    target = target->super();
  }
  return target != nullptr;
}

Links::Links(Memory& memory) :
  _links(memory), _places(memory), _roots(memory), _root_names(memory), _link_index(memory), _place_index(memory) {
  add_root(other_roots_text);
  intern({nullptr, nullptr, nullptr, cut, 0});
}

// Half of a list is nearer to its one end and half to the other, yet it is one leak.
static Link join_list_ends(const Link& link, const Symbol* type) {
  Link joined = {link.holder, nullptr, nullptr, 0, 0};
  for (JavaFieldStream field(InstanceKlass::cast(link.holder)); !field.done(); field.next()) {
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

Link Links::resolve(const Klass* klass, int offset) {
  if (offset < 0) {
    return {offset == array_element ? klass : nullptr, nullptr, nullptr, offset, 0};
  }
  for (const Klass* holder = klass; holder != nullptr; holder = holder->super()) {
    for (AllFieldStream field(const_cast<InstanceKlass*>(InstanceKlass::cast(holder))); !field.done(); field.next()) {
      const bool is_static = field.access_flags().is_static();
      if ((is_static ? static_offset(field.offset()) : field.offset()) == offset) {
        const Link link = {holder, field.name(), nullptr, offset, 0};
        return is_static ? link : join_list_ends(link, field.signature());
      }
    }
  }
  return {klass, nullptr, nullptr, offset, 0};
}

uint32_t Links::intern(const Link& link) {
  const uint64_t hash = Hash::of(p2i(name_of(link.holder)) + link.name, p2i(link.field) + link.offset);
  uint32_t id = _link_index.find(hash, [&](uint32_t other) {
    const Link& known = _links[other];
    return name_of(known.holder) == name_of(link.holder) && known.offset == link.offset && known.field == link.field &&
           known.name == link.name;
  });
  if (id == Index::none && (id = _link_index.add(hash, _links, link)) == Index::none) {
    return other_roots;
  }
  return id;
}

uint32_t Links::find(const Klass* klass, int offset) const {
  const uint32_t place = _place_index.find(Hash::of(p2i(klass), offset), [&](uint32_t other) {
    return _places[other].klass == klass && _places[other].offset == offset;
  });
  return place == Index::none ? place : _places[place].link;
}

uint32_t Links::add(const Klass* klass, int offset) {
  uint32_t id = find(klass, offset);
  if (id == Index::none) {
    id = intern(resolve(klass, offset));
    _place_index.add(Hash::of(p2i(klass), offset), _places, Place{klass, offset, id});
  }
  return id;
}

uint32_t Links::add_root(const char* name) {
  const uint32_t id = _root_names.intern(name);
  if (id == _roots.length()) {
    _roots.append({0, 0});
  }
  return id < _roots.length() ? intern({nullptr, nullptr, nullptr, named_root, id}) : other_roots;
}

void Links::note_thread(uint32_t id, uint32_t thread) {
  Root& root = _roots[_links[id].name];
  root.threads += thread > root.last_thread;
  root.last_thread = MAX2(root.last_thread, thread);
}

void Links::append_field_name(Buffer& out, const Symbol* field) {
  Text::append_utf8(out, (const char*)field->bytes(), field->utf8_length());
}

void Links::append_text(Buffer& out, uint32_t id) const {
  const Link& link = _links[id];
  switch (link.offset) {
    case named_root:         return out.append(_root_names[link.name]);
    case soft_reference:     return out.append("[soft reference]");
    case finalizer:          return out.append("[finalizer]");
    case class_of:           return out.append("[class]");
    case loader_data:        return out.append("[class loader data]");
    case cut:                return out.append(cut_text);
    case thread_local_entry: out.append("[thread-local "); break;
    default:                 break;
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
  if (link.offset == thread_local_entry) {
    out.append(']');
  }
}

} // namespace heapsampler
