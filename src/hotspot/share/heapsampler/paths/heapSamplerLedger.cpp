// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "classfile/javaClasses.inline.hpp"
#include "classfile/vmSymbols.hpp"
#include "heapsampler/paths/heapSamplerLedger.hpp"
#include "heapsampler/paths/heapSamplerPruning.hpp"
#include "heapsampler/utilities/heapSamplerJdkField.hpp"
#include "oops/oop.inline.hpp"

namespace heapsampler {

static PathTree* new_tree(Memory& memory, Links& links) {
  PathTree* const tree = new (std::nothrow) PathTree(memory, links);
  if (tree == nullptr) {
    memory.set_ran_short();
  }
  return tree;
}

Ledger::Ledger(Memory& memory, const LastingLoaders& lasting_loaders, Subjects* subjects, uint worker_count) :
  _memory(memory),
  _lasting_loaders(lasting_loaders),
  _subjects(subjects),
  _worker_count(worker_count),
  _recent(memory.allocate_zeroed<Recent>(worker_count)),
  _links(memory),
  _tree(new_tree(memory, _links)),
  _records_after_pruning(0),
  _thread_local_keys(memory),
  _thread_local_index(memory) {}

Ledger::~Ledger() {
  delete _tree;
  _memory.free(_recent, _worker_count * sizeof(Recent));
}

static bool is_thread_local_entry(const Klass* klass) {
  return klass->is_reference_instance_klass() && klass->name()->equals("java/lang/ThreadLocal$ThreadLocalMap$Entry");
}

static bool is_direct_buffer(const Klass* klass) {
  return klass->name()->equals("java/nio/DirectByteBuffer");
}

static bool is_ordinary(const Klass* klass) {
  const ReferenceType type = klass->is_reference_instance_klass() ? InstanceKlass::cast(klass)->reference_type() : REF_NONE;
  return type != REF_SOFT && type != REF_FINAL && !klass->is_stack_chunk_instance_klass() && !is_thread_local_entry(klass) &&
         !is_direct_buffer(klass);
}

// A lasting loader's classes count for the loader, not for whichever of their objects the search meets first.
bool Ledger::holds_class(const Klass* klass) const {
  return !_lasting_loaders.has(klass->class_loader_data());
}

void Ledger::flush(Arrival& arrival) {
  if (arrival.objects > 0) {
    _tree->count(arrival.place, {arrival.objects, arrival.words * HeapWordSize, 0});
    arrival.objects = arrival.words = 0;
  }
}

// False if objects of the class may hold more than a few fields do.
static bool list_fields(const Klass* klass, Ledger::Arrival& arrival) {
  if (klass->is_objArray_klass()) {
    arrival.fields[arrival.field_count++] = {Links::array_element, PathTree::no_move};
  }
  if (klass->is_array_klass() || klass->is_mirror_instance_klass() || klass->is_class_loader_instance_klass()) {
    return klass->is_array_klass();
  }
  const OopMapBlock* const maps = InstanceKlass::cast(klass)->start_of_nonstatic_oop_maps();
  for (const OopMapBlock* map = maps; map < maps + InstanceKlass::cast(klass)->nonstatic_oop_map_count(); map++) {
    if (arrival.field_count + map->count() > Ledger::Arrival::most_fields) {
      return false;
    }
    for (uint i = 0; i < map->count(); i++) {
      arrival.fields[arrival.field_count++] = {map->offset() + (int)i * heapOopSize, PathTree::no_move};
    }
  }
  return true;
}

Ledger::Arrival* Ledger::look_up(Arrival& arrival, uint32_t move, const Klass* klass, Access access) {
  const PathTree::Place place = _tree->place_for(move, klass, access);
  if (place.tally == Index::none) {
    return nullptr;
  }
  flush(arrival);
  arrival.klass = klass;
  arrival.move = move;
  arrival.place = place;
  arrival.is_ordinary = is_ordinary(klass);
  arrival.holds_class = holds_class(klass);
  arrival.field_count = 0;
  arrival.is_plain = arrival.is_ordinary && !arrival.holds_class && list_fields(klass, arrival);
  return &arrival;
}

uint32_t Ledger::look_up(uint32_t from, const Klass* klass, int offset, Access access) {
  const uint32_t link = _tree->is_cut(from) ? Links::cut_link :
                        access == Access::add ? _links.add(klass, offset) : _links.find(klass, offset);
  const uint32_t move = link == Index::none ? link : _tree->move_for(from, link, access);
  return move == Index::none ? PathTree::no_move : move;
}

void Ledger::note_thread_local(oop key, const Klass* holder, const Symbol* field) {
  const uintptr_t address = cast_from_oop<uintptr_t>(key);
  _thread_local_index.add(Hash::of(address, 0), _thread_local_keys, ThreadLocalKey{address, _links.add_thread_local(holder, field)});
}

// The path to a thread-local's value is all inside the JDK. The field to mend is the one with its key.
uint32_t Ledger::name_thread_local(oop entry, uint32_t node) {
  const uintptr_t key = cast_from_oop<uintptr_t>(java_lang_ref_Reference::unknown_referent_no_keepalive(entry));
  const uint32_t id = _thread_local_index.find(Hash::of(key, 0), [&](uint32_t other) { return _thread_local_keys[other].address == key; });
  return id == Index::none ? node : _tree->pass_through(_tree->move_for(node, _thread_local_keys[id].link, Access::add));
}

// A buffer owns its memory if its cleaner would free that. A view has no cleaner, and that of a mapped file has
// another task. A cleaner that has run is its own `next`.
static uint64_t native_bytes_of(oop buffer) {
  static JdkField cleaner_field("cleaner", JVM_SIGNATURE_CLASS);
  static JdkField next_field("next", JVM_SIGNATURE_CLASS);
  static JdkField task_field("thunk", JVM_SIGNATURE_CLASS);
  static JdkField size_field("size", JVM_SIGNATURE_LONG);
  const oop cleaner = cleaner_field.read(buffer);
  const oop task = next_field.read(cleaner) == cleaner ? (oop)nullptr : task_field.read(cleaner);
  return task != nullptr && task->klass()->name()->equals("java/nio/DirectByteBuffer$Deallocator") ? size_field.read_long(task) : 0;
}

uint32_t Ledger::enter_specially(oop object, const PathTree::Place& place) {
  if (is_direct_buffer(object->klass())) {
    _tree->count(place, {0, 0, native_bytes_of(object)});
  }
  return is_thread_local_entry(object->klass()) ? name_thread_local(object, place.node) : place.node;
}

// A record takes some 40 bytes, so the tree may have 12 MB, or else less than a byte for each object.
// Since it must grow by half from one pruning to the next, they take a bounded share of the time.
bool Ledger::is_overgrown(size_t objects_so_far) const {
  const size_t limit = clamp(objects_so_far / 64, 300 * K, (size_t)1 << (PathTree::move_bits - 1));
  return _tree->record_count() > MAX2(limit, _records_after_pruning / 2 * 3);
}

void Ledger::prune(Waiters& waiters) {
  PathTree* const smaller = new_tree(_memory, _links);
  if (_memory.ran_short()) {
    return delete smaller;
  }
  {
    Pruning pruning(_memory, tree(), *smaller);
    if (!pruning.is_possible()) {
      return delete smaller;
    }
    waiters.for_each_waiting([](Waiting& waiting, Pruning& pruning) { pruning.await_move(waiting.move()); }, pruning);
    if (_subjects != nullptr) {
      _subjects->for_each_found([&](Subjects::Subject& subject) { pruning.await_node(subject.node); });
    }
    pruning.prune();
    waiters.for_each_waiting([](Waiting& waiting, Pruning& pruning) { waiting = {waiting.word(), pruning.new_move(waiting.move())}; }, pruning);
    if (_subjects != nullptr) {
      _subjects->for_each_found([&](Subjects::Subject& subject) { subject.node = pruning.new_node(subject.node); });
    }
  }
  delete _tree;
  _tree = smaller;
  _records_after_pruning = _tree->record_count();
  memset(_recent, 0, _worker_count * sizeof(Recent));
}

const PathTree& Ledger::tree() {
  for (uint worker = 0; worker < _worker_count; worker++) {
    for (Arrival& arrival : _recent[worker].arrivals) {
      flush(arrival);
    }
  }
  return *_tree;
}

} // namespace heapsampler
