// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHSEARCH_HPP
#define SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHSEARCH_HPP

#include "heapsampler/paths/heapSamplerPathQueue.hpp"
#include "heapsampler/paths/heapSamplerPaths.hpp"
#include "heapsampler/paths/heapSamplerPathTree.hpp"
#include "oops/objArrayOop.hpp"

class ClassLoaderData;
class JavaThread;

namespace heapsampler {

// A search of the heap from its roots, at a safepoint, until it has found every object that it was asked about.
// It loads references only in ways that keep nothing alive.
//
// Roots are taken in the order in which a person would want to hear of them, and all that
// one kind reaches is visited before the next kind. The search is breadth first, which gives
// shortest paths, unless its queue would outgrow a few percent of the heap: then it goes
// depth first until the queue has shrunk.
class PathSearch : public StackObj {
public:
  enum class End { complete, time_limit, memory_limit };

  struct Outcome {
    End end;
    bool are_shortest;
    uint32_t cut_paths; // of subjects
    size_t objects;
    size_t bytes; // at the peak
  };

private:
  // A reference that has been read, whose object is on its way into the processor's cache.
  struct Edge {
    uintptr_t target;
    const Klass* klass; // of the referrer; null for a root
    int offset;
    uint32_t node;
  };

  // An object that the search looks for.
  struct Target {
    uintptr_t address;
    uint32_t subject;
    uint32_t node; // Index::none until found
  };

  // An array that was left half done to keep the queue short.
  struct Remainder {
    uint64_t entry;
    int index;
  };

  static const uint edge_capacity = 32;
  static const int fragment_shift = 22; // of the heap, for which marks are allocated together

  Paths& _paths;
  const jlong _deadline;
  Outcome _outcome;
  bool _is_over;
  Memory _memory;

  uintptr_t _heap_start;
  size_t _fragment_count;
  uintptr_t** _marks;

  Blocks<Target> _targets;
  Index _target_index;
  uintptr_t* _target_filter; // a bit per hash, which spares most objects the index
  size_t _target_filter_words;
  uint32_t _missing;

  Blocks<Target> _static_values; // with the node of their field
  Index _static_value_index;

  const size_t _budget;
  PathTree _tree;
  PathQueue _queue;
  Blocks<Remainder> _remainders;
  Edge _edges[edge_capacity];
  uint _next_edge;
  uint _edge_count;
  const Klass* _last_reached_class;

  // Followed only when all stronger ways are exhausted.
  PathQueue _chunks;
  PathQueue _soft_references;
  PathQueue _finalizers;

  Buffer _text;

  static size_t fragment_bytes() { return ((size_t)1 << fragment_shift >> LogMinObjAlignmentInBytes) / BitsPerByte; }
  uint64_t entry_of(uintptr_t address, uint32_t node) const {
    return (address - _heap_start) / HeapWordSize << PathTree::node_bits | node;
  }
  uintptr_t address_of(uint64_t entry) const { return _heap_start + (entry >> PathTree::node_bits) * HeapWordSize; }
  oop object_of(uint64_t entry) const { return cast_to_oop(address_of(entry)); }
  static uint32_t node_of(uint64_t entry) { return entry & ((1 << PathTree::node_bits) - 1); }

  void end_search(End end);
  void check_limits();
  bool is_crowded() const { return _queue.length() * sizeof(uint64_t) > _budget / 2; }

  bool prepare(const Paths::Subjects& subjects);
  inline bool mark(uintptr_t address);
  inline Target* find_target(uintptr_t address);
  inline void arrive(const Edge& edge);
  void reach(oop target, uint32_t node, const Klass* klass, int offset);
  void finish_edges();

  uint32_t name_thread_local(oop entry, uint32_t node);
  void look_into(oop object, uint32_t node);
  void look_into_array(objArrayOop array, uint32_t node, int first);
  void look_into_mirror(oop mirror, uint32_t node);
  void look_into_loader_data(ClassLoaderData* data, uint32_t node, const Klass* klass);
  template <typename F> void for_each_node_in_use(F f);
  void prune_tree();
  void exhaust();
  void record_paths();

  // In heapSamplerPathRoots.cpp.
  uint32_t take_root_text();
  void reach_root(oop object, uint32_t node) { reach(object, node, nullptr, 0); }
  void reach_static_value(oop value);
  void begin_thread_text(JavaThread* thread);
  void reach_statics();
  void reach_lasting_roots();
  void reach_locals(JavaThread* thread);
  void reach_frozen_locals(oop chunk);
  void reach_referents(PathQueue& references, PathTree::Pseudo link);
  void search_from_roots();

public:
  PathSearch(Paths& paths, jlong deadline);
  ~PathSearch();

  // Fills in the paths that it finds.
  Outcome run(const Paths::Subjects& subjects);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHSEARCH_HPP
