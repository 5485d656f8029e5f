// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/paths/heapSamplerPaths.hpp"
#include "heapsampler/paths/heapSamplerPathSearch.hpp"
#include "logging/log.hpp"
#include "runtime/vmOperation.hpp"
#include "runtime/vmThread.hpp"

HeapSampler::Paths::Paths(Snapshot& snapshot) :
  _snapshot(snapshot),
  _memory(Memory::transient),
  _texts(_memory),
  _path_of_sample(nullptr) {}

HeapSampler::Paths::~Paths() {
  _memory.free(_path_of_sample, _snapshot.sample_count() * sizeof(Path));
}

bool HeapSampler::Paths::search_at_safepoint(jlong limit_nanos, Status& comments) {
  const jlong start = os::javaTimeNanos();
  if (!_snapshot.take() || (_path_of_sample = _memory.allocate_zeroed<Path>(_snapshot.sample_count())) == nullptr) {
    return false;
  }
  PathSearch search(*this, start + limit_nanos);
  const PathSearch::Outcome outcome = search.run();

  const bool is_late = outcome.end == PathSearch::End::time_limit;
  const char* const missing_path = outcome.end == PathSearch::End::complete ? "[not found: unreachable]" :
                                   is_late ? "[not found: time limit]" : "[not found: memory limit]";
  uint reachable = 0;
  uint missing = 0;
  for (uint32_t i = 0; i < _snapshot.sample_count(); i++) {
    if (_snapshot.summary().samples.is_reachable(_snapshot.sample(i))) {
      reachable++;
      if (_path_of_sample[i].text == nullptr) {
        _path_of_sample[i].text = missing_path;
        missing++;
      }
    }
  }
  if (outcome.end == PathSearch::End::complete || missing == 0) {
    comments.add("paths", "complete");
  } else {
    comments.add("paths", "%u of %u missing: %s limit", missing, reachable, is_late ? "time" : "memory");
  }
  comments.add_number("paths_cut", outcome.cut_paths);
  comments.add("paths_are_shortest", "%s", BOOL_TO_STR(outcome.are_shortest));
  log_info(heapsampler)("Found the paths of %u of %u samples in %.1f ms, visiting %zu objects with %zu KiB", reachable - missing,
                        reachable, (double)(os::javaTimeNanos() - start) / NANOSECS_PER_MILLISEC, outcome.objects, outcome.bytes / K);
  return true;
}

bool HeapSampler::Paths::take_snapshot_and_search(jlong limit_nanos, Status& comments) {
  bool succeeded = false;
  auto search = [&] { succeeded = search_at_safepoint(limit_nanos, comments); };
  class Operation : public VM_Operation {
    decltype(search)& _search;

  public:
    explicit Operation(decltype(search)& search) : _search(search) {}
    VMOp_Type type() const override { return VMOp_HeapSamplerPaths; }
    void doit() override { _search(); }
  } operation(search);
  VMThread::execute(&operation);
  return succeeded;
}
