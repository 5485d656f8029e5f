// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERLINKS_HPP
#define SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERLINKS_HPP

#include "heapsampler/utilities/heapSamplerBlocks.hpp"
#include "heapsampler/utilities/heapSamplerBuffer.hpp"
#include "heapsampler/utilities/heapSamplerStrings.hpp"

class Klass;
class Symbol;

namespace heapsampler {

// Gives ids to the elements that paths are made of: roots, fields, and the other ways from one object to the next.
//
// Classes count by their names. So all copies of a class that a leak of loaders keeps share their links,
// and the number of objects on such a path shows that there are many.
//
// Several threads may find at once, while none adds. A lack of memory gives the id other_roots.
class Links : public StackObj {
public:
  // What stands in place of the offset, in a link that is not a field.
  enum Pseudo : int {
    array_element = -1,
    soft_reference = -2,
    finalizer = -3,
    class_of = -4,
    loader_data = -5,
    thread_local_entry = -6,
    named_root = -7,
    cut = -8 // any further links, for which there was no room
  };

  // Marks the offset of a static field in its class's mirror.
  static int static_offset(int offset) { return offset | 1 << 30; }
  static bool is_static_offset(int offset) { return offset >= static_offset(0); }

  static const uint32_t other_roots = 0;
  static const uint32_t cut_link = 1;
  static constexpr const char* other_roots_text = "[other roots]";
  static constexpr const char* cut_text = "[...]";

  struct Link {
    const Klass* holder; // for a field, the class that declares it
    const Symbol* field; // null unless it is one
    const Symbol* twin;  // a second field that counts as the same link, or null
    int offset;
    uint32_t name;       // of a named root

    // Whether the link leads to another object of the class that declares it, as in a list or a tree.
    bool is_run_to(const Klass* target) const;
  };

private:
  // Where a link was seen. Finding a field by its offset is slow.
  struct Place {
    const Klass* klass;
    int offset;
    uint32_t link;
  };

  struct Root {
    uint32_t threads;
    uint32_t last_thread;
  };

  Blocks<Link> _links;
  Blocks<Place> _places;
  Blocks<Root> _roots; // by name
  Strings _root_names;
  Index _link_index;
  Index _place_index;

  static Link resolve(const Klass* klass, int offset);
  uint32_t intern(const Link& link);

public:
  explicit Links(Memory& memory);

  const Link& operator[](uint32_t id) const { return _links[id]; }

  // The link from an object of this class, or for a static field from its mirror. find() gives Index::none if it is new.
  uint32_t find(const Klass* klass, int offset) const;
  uint32_t add(const Klass* klass, int offset);

  uint32_t add_static(const Klass* klass, const Symbol* field, int offset) { return intern({klass, field, nullptr, static_offset(offset), 0}); }
  // The step into a thread's entry for the ThreadLocal that this static field holds.
  uint32_t add_thread_local(const Klass* klass, const Symbol* field) { return intern({klass, field, nullptr, thread_local_entry, 0}); }
  uint32_t add_root(const char* name);

  // Counts the threads that a named root stands for. Threads are numbered from 1, in the order in which they come.
  void note_thread(uint32_t root, uint32_t thread);
  uint32_t threads_of(uint32_t id) const { return _links[id].offset == named_root ? _roots[_links[id].name].threads : 0; }

  void append_text(Buffer& out, uint32_t id) const;
  static void append_field_name(Buffer& out, const Symbol* field);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERLINKS_HPP
