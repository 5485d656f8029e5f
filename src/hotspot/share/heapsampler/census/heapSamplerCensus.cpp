// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/census/heapSamplerCensus.hpp"
#include "heapsampler/census/heapSamplerCensusRows.hpp"
#include "heapsampler/paths/heapSamplerRoots.hpp"
#include "heapsampler/paths/heapSamplerSearchPause.hpp"
#include "heapsampler/utilities/heapSamplerBlocking.hpp"
#include "heapsampler/utilities/heapSamplerClock.hpp"
#include "logging/log.hpp"

namespace heapsampler {

static const size_t largest_file = 2 * 1000 * 1000;
static const char* const ended_by_time = "incomplete: time limit";

// False if there is no memory.
static bool take(const Census::Request& request, jlong start_nanos, Holdings& holdings, Facts& comments) {
  Memory memory(Memory::transient);
  Marks marks(memory);
  Search search(memory, marks, nullptr /* subjects */, start_nanos + request.limit_nanos);
  const char* const missing = Roots(search, memory, request.keeps_threads_apart ? Roots::Threads::apart : Roots::Threads::by_kind).search_all();
  const jlong searched_nanos = os::javaTimeNanos();
  if (!search.has_begun() || !holdings.copy_from(search.ledger().tree())) {
    return false;
  }
  comments.add("paths", "%s", missing == nullptr ? "complete" : search.end() == Search::End::time_limit ? ended_by_time : "incomplete: memory limit");
  if (missing != nullptr) {
    comments.add("paths_missing", "%s", missing);
  }
  comments.add("paths_are_shortest", "%s", BOOL_TO_STR(search.are_shortest()));
  log_info(heapsampler)("Counted " UINT64_FORMAT " objects of " UINT64_FORMAT " bytes in %.1f ms, with %u workers and %zu KiB",
                        holdings.total().objects, holdings.total().bytes, (double)(searched_nanos - start_nanos) / NANOSECS_PER_MILLISEC,
                        search.workers(), search.peak_bytes() / K);
  return true;
}

// Keeps about so many of the elements.
static bool encode(const Census::Request& request, const Holdings& holdings, uint32_t room, jlong epoch_nanos, const Facts& comments,
                   ProfileOutput output) {
  ProfileWriter writer(CensusRows::layout, output);
  const Blocks<Holdings::Element>& elements = holdings.elements();
  Selection selection(writer.memory(), elements.length(), [&](uint32_t element) { return elements[element].parent; });
  if (!writer.begin(0, epoch_nanos, request.duration_nanos)) {
    return false;
  }
  for (uint32_t element = 0; element < elements.length(); element++) {
    holdings.for_each_row(element, [&](const Holdings::Row& row) { selection.add_weight(element, row.amount.weight()); });
  }
  selection.choose(room >= elements.length() ? 1 : Holdings::least_path_weight, room);

  Facts own;
  if (request.recording_facts != nullptr) {
    writer.add_comments(*request.recording_facts);
  } else {
    own.add("event", "census");
  }
  holdings.clues().describe(own);
  writer.add_comments(own);
  writer.add_comments(comments);
  return CensusRows(holdings, selection, request.depth, writer).write() && writer.finish();
}

bool Census::write(const Request& request, Facts& comments, ProfileOutput output) {
  Holdings holdings;
  bool succeeded = false;
  jlong epoch_nanos = 0;
  SearchPause::run([&](jlong start_nanos) {
    epoch_nanos = Clock::epoch_nanos();
    succeeded = take(request, start_nanos, holdings, comments);
    comments.add_number("pause_millis", (os::javaTimeNanos() - start_nanos) / NANOSECS_PER_MILLISEC);
  });
  // How well the rows compress is known only by trying. With no room, all that is left is a row for each class.
  Blocking::run([&] {
    for (uint32_t room = holdings.elements().length(); succeeded; output.bytes.clear()) {
      succeeded = encode(request, holdings, room, epoch_nanos, comments, output);
      if (output.bytes.length() < largest_file || room == 0) {
        return;
      }
      room = (uint32_t)(0.85 * room * largest_file / (double)output.bytes.length());
    }
  });
  return succeeded;
}

bool Census::explain_shortfall(const Facts& comments, Buffer& out) {
  const char* const missing = comments.value_of("paths_missing");
  if (missing != nullptr) {
    const bool is_late = strcmp(comments.value_of("paths"), ended_by_time) == 0;
    out.print("The census %s, and lacks %s.%s", is_late ? "reached its time limit" : "ran out of native memory", missing,
              is_late ? " Raise the option pathslimit for a whole one." : "");
  }
  return missing != nullptr;
}

} // namespace heapsampler
