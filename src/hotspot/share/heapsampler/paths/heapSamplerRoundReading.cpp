// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/paths/heapSamplerReferences.inline.hpp"
#include "heapsampler/paths/heapSamplerRound.hpp"
#include "utilities/align.hpp"

// The step of a Round that reads, and the memory for what it lists.

namespace heapsampler {

using Access = Ledger::Access;

Round::Round(Memory& memory, Marks& marks, Ledger& ledger, Crew& crew) :
  _memory(memory),
  _marks(marks),
  _ledger(ledger),
  _crew(crew),
  _slices((Slice*)memory.allocate(max_slices * sizeof(Slice))),
  _slice_count(0),
  _part_count(1) {
  for (uint i = 0; _slices != nullptr && i < max_slices; i++) {
    _slices[i].targets = nullptr;
    _slices[i].capacity = 0;
  }
}

Round::~Round() {
  for (uint i = 0; _slices != nullptr && i < max_slices; i++) {
    free_references(_slices[i]);
  }
  _memory.free(_slices, max_slices * sizeof(Slice));
}

size_t Round::bytes_for(size_t capacity) {
  return capacity * (sizeof(Waiting) + sizeof(Origin)) + capacity / BitsPerByte * (most_part_bits + Crew::max_size);
}

void Round::free_references(Slice& slice) {
  _memory.free(slice.targets, bytes_for(slice.capacity));
}

NOINLINE bool Round::grow(Slice& slice, size_t more) {
  const size_t capacity = align_up(MAX3<size_t>(slice.capacity / 2 * 3, 2 * slice_length, slice.count + more), group_size);
  Waiting* const targets = (Waiting*)_memory.allocate(bytes_for(capacity));
  if (targets == nullptr) {
    return false;
  }
  Origin* const origins = (Origin*)(targets + capacity);
  if (slice.targets != nullptr) {
    memcpy(targets, slice.targets, slice.count * sizeof(Waiting));
    memcpy(origins, slice.origins, slice.count * sizeof(Origin));
  }
  free_references(slice);
  slice.targets = targets;
  slice.origins = origins;
  slice.bits = (uint64_t*)(origins + capacity);
  slice.capacity = capacity;
  return true;
}

template <typename F>
void Round::read_slices(F read) {
  _part_count = round_up_power_of_2(MIN2(_crew.size(), _slice_count));
  _crew.for_each(_slice_count, [&](uint index, uint worker) {
    Slice& slice = _slices[index];
    slice.left_count = 0;
    slice.count = 0;
    slice.without_move = 0;
    slice.last_held_class = nullptr;
    read(slice, index, worker);
    note_parts(slice);
  });
}

// For an object of any kind.
NOINLINE void Round::read_object(Slice& slice, uint visit, uint worker) {
  const Waiting waiting = slice.objects[visit];
  const oop object = object_of(waiting);
  Klass* const klass = object->klass();
  Ledger::Arrival* const arrival = _ledger.arrival(worker, waiting.move(), klass, Access::find);
  uint32_t node = Index::none;
  if (arrival != nullptr && arrival->is_ordinary && !References::is_wide_array(object, klass) && !_ledger.is_subject(waiting.word())) {
    arrival->count(object->size_given_klass(klass));
    node = arrival->place.node;
  } else {
    slice.left_to_leader[slice.left_count++] = (uint16_t)visit;
  }
  slice.visits[visit] = {klass, node};
  auto add = [&](oop target, int offset) {
    if (make_room(slice, 1)) {
      const uint32_t move = Links::is_static_offset(offset) ? PathTree::no_move : _ledger.recent_move(worker, node, klass, offset);
      slice.without_move += move == PathTree::no_move;
      slice.origins[slice.count] = {visit, offset};
      slice.targets[slice.count++] = {_marks.word_of(target), move};
    }
  };
  if (klass != slice.last_held_class && (arrival != nullptr ? arrival->holds_class : _ledger.holds_class(klass))) {
    slice.last_held_class = klass;
    add(klass->java_mirror_no_keepalive(), Links::class_of);
  }
  References::in_object(object, klass, add);
}

// Most of a pause is spent here. It does for plain objects what read_object() would, in far fewer instructions.
// A processor cannot foresee which fields are null, so each is written down, and a null is then written over.
template <typename Loader>
ATTRIBUTE_FLATTEN void Round::read_objects(Slice& slice, uint worker, Loader load) {
  const Marks::Words words = _marks.words();
  auto prefetch = [&](uint index) {
    // Even a small object often lies in two cache lines.
    const char* const address = (const char*)words.address_of(slice.objects[index].word());
    Prefetch::read(address, 8);
    Prefetch::read(address, 31);
  };
  const uint length = slice.length;
  const ptrdiff_t first_element = References::offset_of_element(0);
  for (uint i = 0; i < lookahead; i++) {
    prefetch(i);
  }
  for (uint i = 0; i < length; i++) {
    prefetch(i + lookahead);
    const Waiting waiting = slice.objects[i];
    const oop object = cast_to_oop(words.address_of(waiting.word()));
    Klass* const klass = object->klass();
    Ledger::Arrival* const arrival = _ledger.recent_arrival(worker, waiting.move(), klass);
    if (arrival == nullptr || !arrival->is_plain || References::is_wide_array(object, klass) || _ledger.is_subject(waiting.word()) ||
        !make_room(slice, Ledger::Arrival::most_references)) {
      read_object(slice, i, worker);
      continue;
    }
    arrival->count(object->size_given_klass(klass));
    Waiting* const targets = slice.targets;
    size_t count = slice.count;
    auto list = [&](oop target, Ledger::Arrival::Field& field) {
      if (field.move == PathTree::no_move && target != nullptr &&
          (field.move = _ledger.recent_move(worker, arrival->place.node, klass, field.offset)) == PathTree::no_move) {
        slice.visits[i] = {klass, arrival->place.node};
        slice.origins[count] = {i, field.offset};
        slice.without_move++;
      }
      targets[count] = {words.word_of(target), field.move};
      count += target != nullptr;
    };
    if (klass->is_objArray_klass()) {
      for (int index = 0, end = objArrayOop(object)->length(); index < end; index++) {
        list(load(object, first_element + index * load.slot_bytes), arrival->fields[0]);
      }
    } else {
      for (Ledger::Arrival::Field *field = arrival->fields, *const end = field + arrival->field_count; field < end; field++) {
        list(load(object, field->offset), *field);
      }
    }
    slice.count = count;
  }
}

size_t Round::read_objects(Level& level) {
  const size_t count = MIN2(level.objects.length(), size_t{max_objects});
  // Shorter slices let all workers share a short level.
  const size_t length = clamp(count / (4 * _crew.size()), size_t{128}, size_t{slice_length});
  const size_t even_length = MAX2(length, (count + max_slices - 1) / max_slices);
  _slice_count = (uint)((count + even_length - 1) / even_length);
  read_slices([&](Slice& slice, uint index, uint worker) {
    const size_t first = index * even_length;
    slice.length = (uint)MIN2(even_length, count - first);
    const size_t copied = MIN2<size_t>(slice.length + lookahead, level.objects.length() - first);
    memset(slice.objects + slice.length, 0, lookahead * sizeof(Waiting));
    level.objects.for_each_run(first, copied, [&](const Waiting* run, size_t length, size_t done) {
      memcpy(slice.objects + done, run, length * sizeof(Waiting));
    });
    References::with_loader([&](auto load) { read_objects(slice, worker, load); });
  });
  level.objects.drop_first(count);
  return count;
}

ATTRIBUTE_FLATTEN void Round::read_elements(Slice& slice, const Level& level) {
  if (!make_room(slice, slice.length)) {
    return;
  }
  const Marks::Words words = _marks.words();
  Waiting* place = slice.targets;
  int first = slice.first_element;
  for (uint32_t index = slice.first_array, left = slice.length; left > 0; index++, first = 0) {
    const Level::WideArray& array = level.arrays[index];
    const void* const soon = _marks.address_of(level.arrays[MIN2(index + 4, level.arrays.length() - 1)].elements.word());
    Prefetch::read(soon, 0);
    Prefetch::read(soon, 64);
    const uint32_t move = array.elements.move();
    const int count = MIN2(array.length - first, (int)left);
    const oop object = object_of(array.elements);
    References::with_loader([&](auto load) {
      for (ptrdiff_t offset = References::offset_of_element(first), end = offset + count * load.slot_bytes; offset < end; offset += load.slot_bytes) {
        const oop target = load(object, offset);
        *place = {words.word_of(target), move};
        place += target != nullptr;
      }
    });
    left -= count;
  }
  slice.count = place - slice.targets;
}

// A round ends with an array that an earlier round began. Otherwise, in a search that has gone depth first, what
// two huge arrays share would be divided between them by where the rounds happen to end.
size_t Round::read_wide_arrays(Level& level) {
  const int elements_per_slice = 2 * slice_length;
  const uint32_t end = level.next_element > 0 ? level.next_array + 1 : level.arrays.length();
  size_t count = 0;
  for (_slice_count = 0; _slice_count < max_slices && level.next_array < end; _slice_count++) {
    Slice& slice = _slices[_slice_count];
    slice.first_array = level.next_array;
    slice.first_element = level.next_element;
    for (slice.length = 0; slice.length < elements_per_slice && level.next_array < end;) {
      const int rest = level.arrays[level.next_array].length - level.next_element;
      const int taken = MIN2(rest, elements_per_slice - (int)slice.length);
      slice.length += taken;
      level.next_element = taken == rest ? 0 : level.next_element + taken;
      level.next_array += taken == rest;
    }
    count += slice.length;
  }
  read_slices([&](Slice& slice, uint, uint) { read_elements(slice, level); });
  if (level.next_array == level.arrays.length()) {
    level.arrays.truncate(level.next_array = 0, 1);
  }
  return count;
}

} // namespace heapsampler
