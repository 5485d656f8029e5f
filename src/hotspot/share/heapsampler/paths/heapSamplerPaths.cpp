// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/paths/heapSamplerPaths.hpp"
#include "heapsampler/paths/heapSamplerPathText.hpp"
#include "heapsampler/paths/heapSamplerRoots.hpp"
#include "logging/log.hpp"
#include "oops/oop.inline.hpp"
#include "runtime/os.hpp"
#include "runtime/safepoint.hpp"

namespace heapsampler {

Paths::Paths() : _memory(Memory::transient), _texts(_memory), _count(0), _paths(nullptr) {}

Paths::~Paths() {
  _memory.free(_paths, _count * sizeof(Path));
}

// Null if there is no memory.
const char* Paths::keep(const Buffer& text) {
  const uint32_t id = text.has_failed() ? Index::none : _texts.intern(text.text());
  if (id == Index::none) {
    _memory.set_ran_short();
    return nullptr;
  }
  return _texts[id];
}

// Returns how many of the subjects have a path that is cut.
uint32_t Paths::spell_out(const Subjects& subjects, const PathTree& tree, const Marks& marks) {
  struct Known {
    uint32_t node;
    const Klass* klass;
    Path path;
  };
  Blocks<Known> known(_memory);
  Index index(_memory);
  PathText speller(tree);
  Buffer text;
  Buffer objects;
  uint32_t cut_paths = 0;
  subjects.for_each_found([&](const Subjects::Subject& subject) {
    const Klass* const klass = cast_to_oop(marks.address_of(subject.word))->klass();
    const uint64_t hash = Hash::of(subject.node, p2i(klass));
    uint32_t id = index.find(hash, [&](uint32_t other) { return known[other].node == subject.node && known[other].klass == klass; });
    if (id == Index::none) {
      text.clear();
      objects.clear();
      speller.for_each_element(subject.node, klass, [&](const PathText::Element& element) {
        const bool is_root = objects.length() == 0;
        text.print("%s%s", is_root ? "" : PathText::separator, element.text);
        objects.print("%s" UINT64_FORMAT, is_root ? "" : " ", element.objects);
      });
      const Path path = {keep(text), keep(objects)};
      id = path.text == nullptr || speller.has_failed() ? Index::none : index.add(hash, known, Known{subject.node, klass, path});
    }
    if (id == Index::none) {
      _memory.set_ran_short();
    } else {
      _paths[subject.index] = known[id].path;
      cut_paths += tree.is_cut(subject.node);
    }
  });
  return cut_paths;
}

bool Paths::search(const Objects& objects, jlong start_nanos, jlong limit_nanos, Facts& facts) {
  assert_at_safepoint();
  assert(_paths == nullptr, "only once");
  _count = objects.count();
  if ((_paths = _memory.allocate_zeroed<Path>(_count)) == nullptr) {
    return false;
  }
  Memory memory(Memory::transient);
  Marks marks(memory);
  Subjects subjects(memory, _count);
  for (uint32_t i = 0; i < _count && !memory.ran_short(); i++) {
    const oop object = objects.needs_path(i) ? objects.object(i) : (oop)nullptr;
    if (object != nullptr) {
      subjects.add(marks.word_of(object), i);
    }
  }
  Search search(memory, marks, &subjects, start_nanos + limit_nanos);
  Roots(search, memory, Roots::Threads::apart).search_all();
  const uint32_t cut_paths = search.has_begun() ? spell_out(subjects, search.ledger().tree(), marks) : 0;

  const bool is_complete = search.end() == Search::End::complete && !_memory.ran_short();
  const bool is_late = search.end() == Search::End::time_limit;
  const char* const missing_path = is_complete ? "[not found: unreachable]" : is_late ? "[not found: time limit]" : "[not found: memory limit]";
  uint needed = 0;
  uint missing = 0;
  for (uint32_t i = 0; i < _count; i++) {
    if (objects.needs_path(i)) {
      needed++;
      if (_paths[i].text == nullptr) {
        _paths[i].text = missing_path;
        missing++;
      }
    }
  }
  if (is_complete || missing == 0) {
    facts.add("paths", "complete");
  } else {
    facts.add("paths", "%u of %u missing: %s limit", missing, needed, is_late ? "time" : "memory");
  }
  facts.add_number("paths_cut", cut_paths);
  facts.add("paths_are_shortest", "%s", BOOL_TO_STR(search.are_shortest()));
  log_info(heapsampler)("Found the paths of %u of %u samples in %.1f ms, visiting %zu objects with %zu KiB", needed - missing, needed,
                        (double)(os::javaTimeNanos() - start_nanos) / NANOSECS_PER_MILLISEC, search.objects(), search.peak_bytes() / K);
  return true;
}

} // namespace heapsampler
