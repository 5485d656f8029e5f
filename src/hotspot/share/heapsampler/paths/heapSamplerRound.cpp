// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/paths/heapSamplerReferences.inline.hpp"
#include "heapsampler/paths/heapSamplerRound.hpp"

namespace heapsampler {

using Access = Ledger::Access;

// About so many loads from memory can be under way at once.
static const uint lookahead = 16;

Round::Round(Memory& memory, Marks& marks, Ledger& ledger, Crew& crew) :
  _memory(memory),
  _marks(marks),
  _ledger(ledger),
  _crew(crew),
  _slices((Slice*)memory.allocate(max_slices * sizeof(Slice))),
  _slice_count(0),
  _part_count(1) {
  for (uint i = 0; _slices != nullptr && i < max_slices; i++) {
    _slices[i].edges = nullptr;
    _slices[i].edge_capacity = 0;
  }
}

Round::~Round() {
  for (uint i = 0; _slices != nullptr && i < max_slices; i++) {
    free_edges(_slices[i]);
  }
  _memory.free(_slices, max_slices * sizeof(Slice));
}

void Round::free_edges(Slice& slice) {
  _memory.free(slice.edges, slice.edge_capacity * (sizeof(Edge) + sizeof(size_t)));
}

NOINLINE bool Round::grow(Slice& slice) {
  const size_t capacity = MAX2<size_t>(slice.edge_capacity / 2 * 3, 2 * slice_length);
  Edge* const edges = (Edge*)_memory.allocate(capacity * (sizeof(Edge) + sizeof(size_t)));
  if (edges == nullptr) {
    return false;
  }
  if (slice.edges != nullptr) {
    memcpy(edges, slice.edges, slice.edge_count * sizeof(Edge));
  }
  free_edges(slice);
  slice.edges = edges;
  slice.words = (size_t*)(edges + capacity);
  slice.edge_capacity = capacity;
  return true;
}

ALWAYSINLINE void Round::add_edge(Slice& slice, oop target, uint32_t visit, int offset) {
  if (slice.edge_count < slice.edge_capacity || grow(slice)) {
    slice.edges[slice.edge_count++] = {_marks.word_of(target), visit, offset};
  }
}

void Round::sort_by_part(Slice& slice) {
  const Edge* const end = slice.edges + slice.edge_count;
  size_t places[Crew::max_size];
  memset(places, 0, _part_count * sizeof(size_t));
  for (const Edge* edge = slice.edges; edge < end; edge++) {
    places[part_of(edge->word)]++;
  }
  slice.part_starts[0] = 0;
  for (uint part = 0; part < _part_count; part++) {
    slice.part_starts[part + 1] = slice.part_starts[part] + places[part];
    places[part] = slice.part_starts[part];
  }
  for (const Edge* edge = slice.edges; edge < end; edge++) {
    slice.words[places[part_of(edge->word)]++] = edge->word;
  }
}

template <typename F>
void Round::read_slices(F read) {
  _part_count = MIN2(_crew.size(), _slice_count);
  _crew.for_each(_slice_count, [&](uint index, uint worker) {
    Slice& slice = _slices[index];
    slice.edge_count = 0;
    slice.left_count = 0;
    read(slice, index, worker);
    sort_by_part(slice);
  });
}

void Round::read_objects(Slice& slice, uint worker) {
  auto prefetch = [&](uint index) {
    // Even a small object often lies in two cache lines.
    const void* const address = _marks.address_of(slice.objects[index].word());
    Prefetch::read(address, oopDesc::klass_offset_in_bytes());
    Prefetch::read(address, 31);
  };
  const uint length = slice.length;
  for (uint i = 0; i < MIN2(lookahead, length); i++) {
    prefetch(i);
  }
  const Subjects* const subjects = _ledger.subjects();
  const Klass* last_held_class = nullptr;
  for (uint i = 0; i < length; i++) {
    if (i + lookahead < length) {
      prefetch(i + lookahead);
    }
    const Waiting waiting = slice.objects[i];
    const oop object = object_of(waiting);
    Klass* const klass = object->klass();
    Ledger::Arrival* const arrival = _ledger.arrival(worker, waiting.move(), klass, Access::find);
    slice.visits[i].klass = klass;
    if (arrival != nullptr && arrival->is_ordinary && !References::is_wide_array(object, klass) &&
        (subjects == nullptr || !subjects->has(waiting.word()))) {
      arrival->count(object->size_given_klass(klass));
      slice.visits[i].node = arrival->place.node;
    } else {
      slice.left_to_leader[slice.left_count++] = (uint16_t)i;
    }
    if ((arrival != nullptr ? arrival->holds_class : _ledger.holds_class(klass)) && klass != last_held_class) {
      last_held_class = klass;
      add_edge(slice, klass->java_mirror_no_keepalive(), i, Links::class_of);
    }
    References::in_object(object, klass, [&, i](oop target, int offset) { add_edge(slice, target, i, offset); });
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
    for (uint i = 0; i < slice.length; i++) {
      slice.objects[i] = level.objects[first + i];
    }
    read_objects(slice, worker);
  });
  level.objects.drop_first(count);
  return count;
}

void Round::read_elements(Slice& slice, const Level& level) {
  int first = slice.first_element;
  for (uint32_t index = slice.first_array, left = slice.length; left > 0; index++, first = 0) {
    const Level::WideArray& array = level.arrays[index];
    const void* const soon = _marks.address_of(level.arrays[MIN2(index + 4, level.arrays.length() - 1)].elements.word());
    Prefetch::read(soon, 0);
    Prefetch::read(soon, 64);
    const int count = MIN2(array.length - first, (int)left);
    References::in_array(object_of(array.elements), first, count,
                         [&](oop target) { add_edge(slice, target, array.elements.move(), known_move); });
    left -= count;
  }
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

void Round::mark(uint part) {
  auto begin = [&](const Slice* slice) { return slice->words + slice->part_starts[part]; };
  auto end = [&](const Slice* slice) { return slice->words + slice->part_starts[part + 1]; };
  Slice* const last = _slices + _slice_count - 1;

  // With many parts, each has only a few words in a slice. So the prefetching runs ahead across slices.
  const Slice* slice_ahead = _slices;
  const size_t* ahead = begin(slice_ahead);
  const size_t* end_ahead = end(slice_ahead);
  auto prefetch_next = [&] {
    while (ahead == end_ahead) {
      if (slice_ahead == last) {
        return;
      }
      ahead = begin(++slice_ahead);
      end_ahead = end(slice_ahead);
    }
    _marks.prefetch(*ahead++);
  };
  for (uint i = 0; i < lookahead; i++) {
    prefetch_next();
  }
  for (Slice* slice = _slices; slice <= last; slice++) {
    size_t marked = 0;
    for (size_t *word = begin(slice), *const stop = end(slice); word < stop; word++) {
      prefetch_next();
      if (_marks.mark(*word)) {
        marked++;
      } else {
        *word = struck_out;
      }
    }
    slice->marked[part] = marked;
  }
}

ALWAYSINLINE uint32_t Round::move_of(const Slice& slice, const Edge& edge, uint worker, Access access) {
  if (edge.offset == known_move) {
    return edge.visit;
  }
  const Visit& visit = slice.visits[edge.visit];
  const Klass* const holder = References::holder_of(object_of(slice.objects[edge.visit]), visit.klass, edge.offset);
  return _ledger.move(worker, visit.node, holder, edge.offset, access);
}

// The edges whose moves are new go to the front of the slice, each with its place in the queue for its word.
void Round::append(Slice& slice, WaitingQueue& next, uint worker) {
  size_t in_part[Crew::max_size];
  memcpy(in_part, slice.part_starts, _part_count * sizeof(size_t));
  size_t place = slice.place;
  uint left_count = 0;
  for (const Edge *edge = slice.edges, *const end = edge + slice.edge_count; edge < end; edge++) {
    const size_t word = edge->word;
    if (slice.words[in_part[part_of(word)]++] != struck_out) {
      uint32_t move = move_of(slice, *edge, worker, Access::find);
      if (move == Index::none) {
        slice.edges[left_count++] = {place, edge->visit, edge->offset};
        move = 0;
      }
      next[place++] = {word, move};
    }
  }
  slice.left_count = left_count;
}

void Round::reach(WaitingQueue& next) {
  _crew.for_each(_part_count, [&](uint part, uint) { mark(part); });
  Slice* const end = _slices + _slice_count;
  size_t length = next.length();
  for (Slice* slice = _slices; slice < end; slice++) {
    slice->place = length;
    for (uint part = 0; part < _part_count; part++) {
      length += slice->marked[part];
    }
  }
  if (!next.extend(length - next.length())) {
    return;
  }
  _crew.for_each(_slice_count, [&](uint index, uint worker) { append(_slices[index], next, worker); });
  for (Slice* slice = _slices; slice < end; slice++) {
    for (const Edge* edge = slice->edges; edge < slice->edges + slice->left_count; edge++) {
      Waiting& waiting = next[edge->word];
      waiting = {waiting.word(), move_of(*slice, *edge, 0, Access::add)};
    }
  }
}

} // namespace heapsampler
