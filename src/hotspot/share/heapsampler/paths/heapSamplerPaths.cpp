// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/paths/heapSamplerPaths.hpp"
#include "heapsampler/paths/heapSamplerPathSearch.hpp"
#include "logging/log.hpp"
#include "runtime/os.hpp"
#include "runtime/safepoint.hpp"

namespace heapsampler {

Paths::Paths() : _memory(Memory::transient), _texts(_memory), _count(0), _paths(nullptr) {}

Paths::~Paths() {
  _memory.free(_paths, _count * sizeof(Path));
}

bool Paths::search(const Subjects& subjects, jlong start_nanos, jlong limit_nanos, Facts& facts) {
  assert_at_safepoint();
  assert(_paths == nullptr, "only once");
  _count = subjects.count();
  if ((_paths = _memory.allocate_zeroed<Path>(_count)) == nullptr) {
    return false;
  }
  PathSearch search(*this, start_nanos + limit_nanos);
  const PathSearch::Outcome outcome = search.run(subjects);

  const bool is_late = outcome.end == PathSearch::End::time_limit;
  const char* const missing_path = outcome.end == PathSearch::End::complete ? "[not found: unreachable]" :
                                   is_late ? "[not found: time limit]" : "[not found: memory limit]";
  uint needed = 0;
  uint missing = 0;
  for (uint32_t i = 0; i < _count; i++) {
    if (subjects.needs_path(i)) {
      needed++;
      if (_paths[i].text == nullptr) {
        _paths[i].text = missing_path;
        missing++;
      }
    }
  }
  if (outcome.end == PathSearch::End::complete || missing == 0) {
    facts.add("paths", "complete");
  } else {
    facts.add("paths", "%u of %u missing: %s limit", missing, needed, is_late ? "time" : "memory");
  }
  facts.add_number("paths_cut", outcome.cut_paths);
  facts.add("paths_are_shortest", "%s", BOOL_TO_STR(outcome.are_shortest));
  log_info(heapsampler)("Found the paths of %u of %u samples in %.1f ms, visiting %zu objects with %zu KiB", needed - missing,
                        needed, (double)(os::javaTimeNanos() - start_nanos) / NANOSECS_PER_MILLISEC, outcome.objects, outcome.bytes / K);
  return true;
}

} // namespace heapsampler
