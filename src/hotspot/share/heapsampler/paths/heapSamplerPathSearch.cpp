// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "classfile/classLoaderData.inline.hpp"
#include "classfile/javaClasses.inline.hpp"
#include "gc/shared/collectedHeap.hpp"
#include "heapsampler/paths/heapSamplerPathPruning.hpp"
#include "heapsampler/paths/heapSamplerPathSearch.inline.hpp"
#include "heapsampler/utilities/heapSamplerJavaHeap.hpp"
#include "memory/universe.hpp"
#include "oops/instanceMirrorKlass.hpp"
#include "oops/objArrayOop.inline.hpp"
#include "oops/oop.inline.hpp"

namespace heapsampler {

// The marks take 1.6% of the heap. The queue and the tree share this much more.
static size_t memory_budget() {
  return MAX2(Universe::heap()->capacity() / 100 * 3, 48 * M);
}

PathSearch::PathSearch(Paths& paths, jlong deadline) :
  _paths(paths),
  _deadline(deadline),
  _outcome({End::complete, true, 0, 0, 0}),
  _is_over(false),
  _memory(Memory::transient),
  _heap_start(0),
  _fragment_count(0),
  _marks(nullptr),
  _targets(_memory),
  _target_index(_memory),
  _target_filter(nullptr),
  _target_filter_words(0),
  _missing(0),
  _static_values(_memory),
  _static_value_index(_memory),
  _budget(memory_budget()),
  _tree(_budget / 3),
  _queue(_memory),
  _remainders(_memory),
  _edges(),
  _next_edge(0),
  _edge_count(0),
  _last_reached_class(nullptr),
  _chunks(_memory),
  _soft_references(_memory),
  _finalizers(_memory) {}

PathSearch::~PathSearch() {
  for (size_t i = 0; _marks != nullptr && i < _fragment_count; i++) {
    _memory.free(_marks[i], fragment_bytes());
  }
  _memory.free(_marks, _fragment_count * sizeof(uintptr_t*));
  _memory.free(_target_filter, _target_filter_words * sizeof(uintptr_t));
}

void PathSearch::end_search(End end) {
  if (!_is_over) {
    _is_over = true;
    _outcome.end = end;
  }
}

void PathSearch::check_limits() {
  _outcome.bytes = MAX2(_outcome.bytes, _memory.size() + _tree.bytes());
  const size_t waiting = _queue.length() + _chunks.length() + _soft_references.length() + _finalizers.length() +
                         2 * (size_t)_remainders.length();
  if (_memory.ran_short() || waiting * sizeof(uint64_t) + _tree.bytes() > _budget) {
    end_search(End::memory_limit);
  } else if (os::javaTimeNanos() >= _deadline) {
    end_search(End::time_limit);
  }
}

static uint64_t hash_of(uintptr_t address) {
  return address * Hash::golden_ratio;
}

static uintptr_t bit_of(size_t index) {
  return (uintptr_t)1 << index % BitsPerWord;
}

bool PathSearch::prepare(const Paths::Subjects& subjects) {
  const JavaHeap::Range heap = JavaHeap::address_range();
  _heap_start = heap.start;
  _fragment_count = (heap.size >> fragment_shift) + 1;
  _marks = _memory.allocate_zeroed<uintptr_t*>(_fragment_count);
  _target_filter_words = round_up_power_of_2((size_t)subjects.count() / 4 + 64);
  _target_filter = _memory.allocate_zeroed<uintptr_t>(_target_filter_words);
  for (uint32_t i = 0; i < subjects.count() && !_memory.ran_short(); i++) {
    const oop object = subjects.needs_path(i) ? subjects.object(i) : (oop)nullptr;
    if (object != nullptr) {
      const uintptr_t address = cast_from_oop<uintptr_t>(object);
      const uint64_t hash = hash_of(address);
      _target_filter[(hash >> 32) / BitsPerWord & (_target_filter_words - 1)] |= bit_of(hash >> 32);
      _target_index.add(hash, _targets, Target{address, i, Index::none});
    }
  }
  _missing = _targets.length();
  _is_over = _missing == 0 && !_memory.ran_short();
  return !_memory.ran_short() && _tree.is_usable();
}

// False if the object was marked already.
inline bool PathSearch::mark(uintptr_t address) {
  const size_t offset = address - _heap_start;
  uintptr_t*& fragment = _marks[offset >> fragment_shift];
  if (fragment == nullptr && (fragment = (uintptr_t*)_memory.allocate_zeroed<char>(fragment_bytes())) == nullptr) {
    return false;
  }
  const size_t index = (offset & right_n_bits(fragment_shift)) >> LogMinObjAlignmentInBytes;
  const uintptr_t before = fragment[index / BitsPerWord];
  fragment[index / BitsPerWord] = before | bit_of(index);
  return (before & bit_of(index)) == 0;
}

inline PathSearch::Target* PathSearch::find_target(uintptr_t address) {
  const uint64_t hash = hash_of(address);
  if ((_target_filter[(hash >> 32) / BitsPerWord & (_target_filter_words - 1)] & bit_of(hash >> 32)) == 0) {
    return nullptr;
  }
  const uint32_t id = _target_index.find(hash, [&](uint32_t other) { return _targets[other].address == address; });
  return id == Index::none ? nullptr : &_targets[id];
}

// Whether an object holds nothing, not even a class that could otherwise be unloaded.
static bool is_leaf(Klass* klass) {
  return klass->is_typeArray_klass() ||
         (klass->kind() == Klass::InstanceKlassKind && InstanceKlass::cast(klass)->nonstatic_oop_map_count() == 0 &&
          klass->class_loader_data()->is_the_null_class_loader_data());
}

inline void PathSearch::arrive(const Edge& edge) {
  if (!mark(edge.target)) {
    return;
  }
  // An array's elements lie all over the heap, and their class changes no path. Each is read only in its turn.
  Klass* const klass = edge.offset == PathTree::array_element ? nullptr : cast_to_oop(edge.target)->klass();
  Target* const target = find_target(edge.target);
  const bool has_references = klass == nullptr || !is_leaf(klass);
  if (target != nullptr || has_references) {
    const uint32_t node = edge.klass == nullptr ? edge.node : _tree.follow(edge.node, edge.klass, edge.offset, klass);
    _tree.count_object(node, edge.klass != nullptr && node == edge.node);
    if (has_references) {
      _queue.push(entry_of(edge.target, node));
    }
    if (target != nullptr) {
      target->node = node;
      if (--_missing == 0) {
        end_search(End::complete);
      }
    }
  }
  if (++_outcome.objects % 2048 == 0) {
    check_limits();
  }
}

void PathSearch::reach(oop object, uint32_t node, const Klass* klass, int offset) {
  if (object == nullptr || _is_over) {
    return;
  }
  const uintptr_t address = cast_from_oop<uintptr_t>(object);
  if (offset != PathTree::array_element) {
    Prefetch::read((void*)address, oopDesc::klass_offset_in_bytes());
  }
  const size_t heap_offset = address - _heap_start;
  Prefetch::read((char*)_marks[heap_offset >> fragment_shift],
                 (intx)((heap_offset & right_n_bits(fragment_shift)) >> LogMinObjAlignmentInBytes) / BitsPerByte);
  Edge& edge = _edges[_next_edge++ % edge_capacity];
  if (_edge_count == edge_capacity) {
    arrive(edge);
  } else {
    _edge_count++;
  }
  edge = {address, klass, offset, node};
}

void PathSearch::finish_edges() {
  for (; _edge_count > 0; _edge_count--) {
    arrive(_edges[(_next_edge - _edge_count) % edge_capacity]);
  }
}

static inline oop peek_field(oop object, ptrdiff_t offset) {
  // Only a collector that moves objects while the program runs has a load barrier.
  return UseZGC || UseShenandoahGC ? (oop)HeapAccess<AS_NO_KEEPALIVE>::oop_load_at(object, offset) :
         UseCompressedOops ? (oop)RawAccess<>::oop_load(object->field_addr<narrowOop>(0) + offset / sizeof(narrowOop))
                           : (oop)RawAccess<>::oop_load(object->field_addr<oop>(0) + offset / sizeof(oop));
}

void PathSearch::look_into_array(objArrayOop array, uint32_t node, int first) {
  const int slice = 1024;
  const ptrdiff_t base = objArrayOopDesc::base_offset_in_bytes();
  const Klass* const klass = array->klass();
  for (int i = first; i < array->length() && !_is_over; i++) {
    if (i % slice == 0 && i > first) {
      if (is_crowded()) {
        _outcome.are_shortest = false;
        _remainders.append({entry_of(cast_from_oop<uintptr_t>(array), node), i});
        return;
      }
      check_limits();
    }
    reach(peek_field(array, base + (ptrdiff_t)i * heapOopSize), node, klass, PathTree::array_element);
  }
}

void PathSearch::look_into_loader_data(ClassLoaderData* data, uint32_t node, const Klass* klass) {
  if (data != nullptr) {
    auto closure = slot_closure([&](auto* handle) {
      reach(peek_handle(handle), node, klass, PathTree::loader_data);
    });
    data->oops_do(&closure, ClassLoaderData::_claim_none);
  }
}

void PathSearch::look_into_mirror(oop mirror, uint32_t node) {
  Klass* const klass = java_lang_Class::as_Klass(mirror);
  if (klass == nullptr || !klass->is_instance_klass()) {
    return;
  }
  for (int i = 0; i < java_lang_Class::static_oop_field_count(mirror); i++) {
    const int offset = InstanceMirrorKlass::offset_of_static_fields() + i * heapOopSize;
    reach(peek_field(mirror, offset), node, klass, PathTree::static_offset(offset));
  }
  ClassLoaderData* const data = klass->class_loader_data();
  if (data != nullptr && data->has_class_mirror_holder()) {
    look_into_loader_data(data, node, klass);
  }
}

void PathSearch::look_into(oop object, uint32_t node) {
  Klass* const klass = object->klass();
  if (klass->is_typeArray_klass()) {
    return;
  }
  if (klass != _last_reached_class && !klass->class_loader_data()->is_the_null_class_loader_data()) {
    _last_reached_class = klass;
    reach(klass->java_mirror_no_keepalive(), node, klass, PathTree::class_of);
  }
  if (klass->is_objArray_klass()) {
    return look_into_array(objArrayOop(object), node, 0);
  }
  if (klass->is_reference_instance_klass() && klass->name()->equals("java/lang/ThreadLocal$ThreadLocalMap$Entry")) {
    const uint32_t named = name_thread_local(object, node);
    if (named != node) {
      _tree.count_object(node = named, false /* is_by_run */);
    }
  }
  // A Reference's maps leave out its referent.
  const InstanceKlass* const instance = InstanceKlass::cast(klass);
  const OopMapBlock* const maps = instance->start_of_nonstatic_oop_maps();
  for (const OopMapBlock* map = maps; map < maps + instance->nonstatic_oop_map_count(); map++) {
    for (int offset = map->offset(), end = offset + map->count() * heapOopSize; offset < end; offset += heapOopSize) {
      reach(peek_field(object, offset), node, klass, offset);
    }
  }
  if (klass->kind() == Klass::InstanceKlassKind) {
    return;
  }
  const uint64_t entry = entry_of(cast_from_oop<uintptr_t>(object), node);
  if (klass->is_mirror_instance_klass()) {
    look_into_mirror(object, node);
  } else if (klass->is_class_loader_instance_klass()) {
    look_into_loader_data(java_lang_ClassLoader::loader_data_acquire(object), node, klass);
  } else if (klass->is_stack_chunk_instance_klass()) {
    _chunks.push(entry);
  } else if (instance->reference_type() == REF_SOFT) {
    _soft_references.push(entry);
  } else if (instance->reference_type() == REF_FINAL) {
    _finalizers.push(entry);
  }
}

// Calls f(node), which may change it, for each node of the tree that the search holds.
template <typename F>
void PathSearch::for_each_node_in_use(F f) {
  auto in_entry = [&](uint64_t& entry) {
    uint32_t node = node_of(entry);
    f(node);
    entry = entry_of(address_of(entry), node);
  };
  auto in_target = [&](Target& target) {
    if (target.node != Index::none) {
      f(target.node);
    }
  };
  PathQueue* const queues[] = {&_queue, &_chunks, &_soft_references, &_finalizers};
  for (PathQueue* queue : queues) {
    queue->for_each(in_entry);
  }
  _remainders.for_each([&](Remainder& remainder) { in_entry(remainder.entry); });
  _targets.for_each(in_target);
  _static_values.for_each(in_target);
  for (uint i = 1; i <= _edge_count; i++) {
    f(_edges[(_next_edge - i) % edge_capacity].node);
  }
}

void PathSearch::prune_tree() {
  PathTree::Pruning pruning(_tree);
  if (!pruning.is_possible()) {
    return end_search(End::memory_limit);
  }
  for_each_node_in_use([&](uint32_t& node) { pruning.note_use(node); });
  pruning.prune();
  for_each_node_in_use([&](uint32_t& node) { node = pruning.renumber(node); });
}

// Visits all that the roots given so far lead to. It may renumber the nodes, so the caller must hold none.
void PathSearch::exhaust() {
  while (!_is_over) {
    const bool is_depth_first = is_crowded();
    if (_tree.is_overgrown()) {
      prune_tree();
    } else if (_remainders.length() > 0 && _queue.length() * sizeof(uint64_t) < _budget / 4) {
      const Remainder rest = _remainders[_remainders.length() - 1];
      _remainders.truncate(_remainders.length() - 1, 1);
      look_into_array(objArrayOop(object_of(rest.entry)), node_of(rest.entry), rest.index);
    } else if (_queue.length() > 0) {
      _outcome.are_shortest &= !is_depth_first;
      // Even a small object often lies in two cache lines.
      const void* const soon = (const void*)address_of(_queue.peek(edge_capacity / 2, is_depth_first));
      Prefetch::read(soon, oopDesc::klass_offset_in_bytes());
      Prefetch::read(soon, 31);
      const uint64_t entry = is_depth_first ? _queue.take_last() : _queue.take_first();
      look_into(object_of(entry), node_of(entry));
    } else if (_edge_count > 0) {
      finish_edges();
    } else {
      return check_limits();
    }
  }
}

void PathSearch::record_paths() {
  struct Known {
    uint32_t node;
    const Klass* klass;
    Paths::Path path;
  };
  Buffer objects;
  auto keep = [&](const Buffer& text) {
    const uint32_t id = text.has_failed() ? Index::none : _paths._texts.intern(text.text());
    return id == Index::none ? nullptr : _paths._texts[id];
  };
  Blocks<Known> known(_memory);
  Index index(_memory);
  _targets.for_each([&](const Target& target) {
    if (target.node == Index::none) {
      return;
    }
    const Klass* const klass = cast_to_oop(target.address)->klass();
    const uint64_t hash = Hash::of(target.node, p2i(klass));
    uint32_t id = index.find(hash, [&](uint32_t other) { return known[other].node == target.node && known[other].klass == klass; });
    if (id == Index::none) {
      _text.clear();
      objects.clear();
      _tree.describe(target.node, klass, {_text, objects});
      const Paths::Path path = {keep(_text), keep(objects)};
      id = path.text == nullptr ? Index::none : index.add(hash, known, Known{target.node, klass, path});
    }
    if (id == Index::none) {
      _outcome.end = End::memory_limit;
    } else {
      _paths._paths[target.subject] = known[id].path;
      _outcome.cut_paths += (target.node & PathTree::cut) != 0;
    }
  });
}

PathSearch::Outcome PathSearch::run(const Paths::Subjects& subjects) {
  if (prepare(subjects)) {
    check_limits();
    search_from_roots();
    record_paths();
  } else {
    _outcome.end = End::memory_limit;
  }
  return _outcome;
}

} // namespace heapsampler
