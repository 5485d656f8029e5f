// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/paths/heapSamplerReferences.inline.hpp"
#include "heapsampler/paths/heapSamplerSearch.hpp"
#include "runtime/os.hpp"
#include "runtime/safepoint.hpp"

namespace heapsampler {

using Access = Ledger::Access;

// Two levels of so many objects take 16 MiB.
static const size_t widest_level = M;
// Below this, a round costs more than it saves.
static const size_t narrowest_round = 64;

Search::Search(Memory& memory, Marks& marks, Subjects* subjects, jlong deadline_nanos) :
  _deadline(deadline_nanos),
  _memory(memory),
  _marks(marks),
  _lasting_loaders(memory),
  _ledger(memory, _lasting_loaders, subjects, _crew.size()),
  _round(memory, marks, _ledger, _crew),
  _pool(memory),
  _current(new_level()),
  _next(new_level()),
  _chunks(_pool),
  _soft_referents(_pool),
  _finalizable_referents(_pool),
  _is_over(false),
  _end(End::complete),
  _is_depth_first(false),
  _are_shortest(true),
  _objects(0),
  _work_since_check(0),
  _peak_bytes(0) {
  assert_at_safepoint();
  note_work(SIZE_MAX);
}

Search::~Search() {
  delete _next;
  for (Level* below; _current != nullptr; _current = below) {
    below = _current->below;
    delete _current;
  }
}

// Null once memory has run short.
Level* Search::new_level() {
  Level* const level = _memory.ran_short() ? nullptr : new (std::nothrow) Level(_memory, _pool);
  if (level == nullptr) {
    _memory.set_ran_short();
  }
  return level;
}

void Search::end_search(End end) {
  if (!_is_over) {
    _is_over = true;
    _end = end;
  }
}

// Ends the search if it should. It reads the clock only once in a while.
void Search::note_work(size_t amount) {
  const bool is_check_due = (_work_since_check += amount) >= 2048;
  if (_memory.ran_short()) {
    end_search(End::memory_limit);
  } else if (_ledger.subjects() != nullptr && _ledger.subjects()->are_all_found()) {
    end_search(End::complete);
  } else if (is_check_due && os::javaTimeNanos() >= _deadline) {
    end_search(End::time_limit);
  }
  if (is_check_due) {
    _work_since_check = 0;
    _peak_bytes = MAX2(_peak_bytes, _memory.size());
  }
}

void Search::for_each_waiting(void (*f)(Waiting& waiting, Pruning& pruning), Pruning& pruning) {
  auto each = [&](Waiting& waiting) { f(waiting, pruning); };
  _next->for_each(each);
  for (Level* level = _current; level != nullptr; level = level->below) {
    level->for_each(each);
  }
  _soft_referents.for_each(each);
  _finalizable_referents.for_each(each);
}

void Search::postpone(oop object, const Klass* klass, uint32_t node) {
  if (klass->is_stack_chunk_instance_klass()) {
    return _chunks.push({_marks.word_of(object), 0});
  }
  const ReferenceType type = InstanceKlass::cast(klass)->reference_type();
  const oop referent = type == REF_SOFT || type == REF_FINAL ? java_lang_ref_Reference::unknown_referent_no_keepalive(object) : (oop)nullptr;
  if (referent != nullptr && !_marks.is_marked(_marks.word_of(referent))) {
    const uint32_t move = _ledger.move(0, node, klass, type == REF_SOFT ? Links::soft_reference : Links::finalizer, Access::add);
    (type == REF_SOFT ? _soft_referents : _finalizable_referents).push({_marks.word_of(referent), move});
  }
}

// Does all that the leader may have to do for an object, but follow its references. They lead on from `node`.
inline const Ledger::Arrival& Search::enter(Waiting waiting, oop object, Klass* klass, uint32_t& node) {
  Ledger::Arrival& arrival = *_ledger.arrival(0, waiting.move(), klass, Access::add);
  arrival.count(object->size_given_klass(klass));
  node = arrival.place.node;
  if (_ledger.subjects() != nullptr) {
    _ledger.subjects()->note(waiting.word(), node);
  }
  if (!arrival.is_ordinary) {
    node = _ledger.enter_specially(object, arrival.place);
    postpone(object, klass, node);
  } else if (References::is_wide_array(object, klass)) {
    _current->arrays.append({{waiting.word(), _ledger.move(0, node, klass, Links::array_element, Access::add)}, objArrayOop(object)->length()});
  }
  return arrival;
}

// A Round must give the same result as this.
void Search::look_into_one_by_one() {
  const size_t count = _current->objects.length();
  for (size_t i = 0; i < count; i++) {
    const Waiting waiting = _current->objects[i];
    const oop object = cast_to_oop(_marks.address_of(waiting.word()));
    Klass* const klass = object->klass();
    uint32_t node;
    auto reach = [&](oop target, int offset) {
      Prefetch::read(cast_from_oop<void*>(target), oopDesc::klass_offset_in_bytes());
      if (_marks.mark(_marks.word_of(target))) {
        _next->objects.push({_marks.word_of(target), _ledger.move(0, node, References::holder_of(object, klass, offset), offset, Access::add)});
      }
    };
    if (enter(waiting, object, klass, node).holds_class) {
      reach(klass->java_mirror_no_keepalive(), Links::class_of);
    }
    References::in_object(object, klass, reach);
  }
  _current->objects.drop_first(count);
  _objects += count;
  note_work(count);
}

void Search::look_into_many() {
  const bool has_objects = _current->objects.length() > 0;
  const size_t count = has_objects ? _round.read_objects(*_current) : _round.read_wide_arrays(*_current);
  _round.enter_the_rest([&](Waiting waiting) {
    const oop object = cast_to_oop(_marks.address_of(waiting.word()));
    uint32_t node;
    enter(waiting, object, object->klass(), node);
    return node;
  });
  _round.reach(_next->objects);
  _objects += has_objects ? count : 0;
  note_work(count);
}

// Once it has gone depth first, it keeps the levels short, since several of them wait at a time.
bool Search::is_crowded() const {
  return _next->objects.length() >= (_is_depth_first ? size_t{Round::max_objects} : widest_level);
}

// Makes the level to go on with the current one. False if there is none.
bool Search::choose_level() {
  if (!_current->is_done() && is_crowded()) {
    Level* const empty = new_level();
    if (empty == nullptr) {
      end_search(End::memory_limit);
      return false;
    }
    _next->below = _current;
    _current = _next;
    _next = empty;
    _is_depth_first = true;
    _are_shortest = false;
  } else if (_current->is_done() && !_next->is_done()) {
    ::swap(_current->below, _next->below);
    ::swap(_current, _next);
  } else if (_current->is_done() && _current->below != nullptr) {
    Level* const below = _current->below;
    delete _current;
    _current = below;
  }
  return !_current->is_done();
}

// Whether there is work enough to call the workers for.
bool Search::is_wide() const {
  const size_t enough = 4 * Round::slice_length;
  const Blocks<Level::WideArray>& arrays = _current->arrays;
  size_t amount = _current->objects.length();
  for (uint32_t i = _current->next_array; i < arrays.length() && amount < enough; i++) {
    amount += arrays[i].length;
  }
  return amount >= enough;
}

void Search::advance(bool takes_wide_levels) {
  while (!_is_over && choose_level() && (takes_wide_levels || !is_wide())) {
    const size_t objects = _current->objects.length();
    if (objects > 0 && objects < narrowest_round) {
      look_into_one_by_one();
    } else {
      look_into_many();
    }
    if (_work_since_check == 0 && !_is_over && _ledger.is_overgrown(_objects)) {
      _ledger.prune(*this);
      note_work(0);
    }
  }
}

void Search::exhaust() {
  advance(false /* takes_wide_levels */);
  if (!_is_over && !_current->is_done()) {
    _crew.gather_for([&] { advance(true /* takes_wide_levels */); });
  }
  _is_depth_first = false;
}

oop Search::take_stack_chunk() {
  if (_is_over || _chunks.length() == 0) {
    return nullptr;
  }
  const char* const soon = (const char*)_marks.address_of(_chunks[MIN2<size_t>(2, _chunks.length() - 1)].word());
  for (int offset = 0; offset < 512; offset += 64) {
    Prefetch::read(soon, offset);
  }
  const oop chunk = cast_to_oop(_marks.address_of(_chunks[0].word()));
  _chunks.drop_first(1);
  return chunk;
}

bool Search::reach_referents() {
  WaitingQueue& referents = _soft_referents.length() > 0 ? _soft_referents : _finalizable_referents;
  const bool has_any = referents.length() > 0;
  for (; referents.length() > 0 && !_is_over; note_work(1)) {
    const Waiting referent = referents[0];
    referents.drop_first(1);
    if (_marks.mark(referent.word())) {
      _next->objects.push(referent);
    }
  }
  return has_any;
}

} // namespace heapsampler
