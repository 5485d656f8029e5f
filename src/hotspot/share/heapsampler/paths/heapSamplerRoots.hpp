// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERROOTS_HPP
#define SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERROOTS_HPP

#include "heapsampler/paths/heapSamplerSearch.hpp"

class InstanceKlass;
class JavaThread;
class Method;

namespace heapsampler {

// Gives a Search its roots, in the order in which a person would want to hear of them. All that one kind reaches is
// visited before the next kind. Within a kind they go by name, not by when a class was loaded or a thread started.
class Roots : public StackObj {
public:
  // Whether many threads whose names differ only in their numbers count as one.
  enum class Threads { apart, by_kind };

private:
  struct NamedThread {
    JavaThread* thread;
    uint32_t name;
    uint32_t number;
  };

  // The root for the local variables of one method, in the threads of one name.
  struct FrameRoot {
    const Method* method; // null for what belongs to no frame
    uint32_t thread_name; // Index::none for a parked virtual thread
    uint32_t link;
  };

  Search& _search;
  Memory& _memory;
  Links& _links;
  const Threads _naming;
  Strings _thread_names;
  Blocks<NamedThread> _threads;
  Blocks<FrameRoot> _frame_roots;
  Index _frame_root_index;
  uint32_t _chunk_count;
  Buffer _text;

  void list_threads();
  void name_threads_by_kind();
  void begin_thread_text(uint32_t name);
  uint32_t take_root_text();
  uint32_t frame_root(uint32_t thread_name, const Method* method, uint32_t thread_number);

  void reach_statics_of(const InstanceKlass* klass);
  void reach_statics();
  void reach_lasting_roots();
  void reach_locals(const NamedThread& named);
  void reach_frozen_locals(oop chunk);
  void reach_stack_chunks();

public:
  Roots(Search& search, Memory& memory, Threads naming);

  // Runs the search to its end. If a limit ended it, returns which roots it did not finish; else null.
  const char* search_all();
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERROOTS_HPP
