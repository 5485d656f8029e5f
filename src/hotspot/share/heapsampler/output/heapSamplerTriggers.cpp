// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/census/heapSamplerCensus.hpp"
#include "heapsampler/heap/heapSamplerForcedCollection.hpp"
#include "heapsampler/output/heapSamplerDump.hpp"
#include "heapsampler/output/heapSamplerFiles.hpp"
#include "heapsampler/output/heapSamplerOutputs.hpp"
#include "heapsampler/output/heapSamplerProcessFacts.hpp"
#include "heapsampler/output/heapSamplerTriggers.hpp"
#include "heapsampler/utilities/heapSamplerBlocking.hpp"
#include "logging/log.hpp"

namespace heapsampler {

using Occasion = Recording::Occasion;

static volatile bool is_exiting = false;

// A thread that has run out of heap, or one that is exiting, may end the VM next. So each waits for the other's files.
static Blocking::Lock last_words_lock;

static void warn_of(const Error& error) {
  if (error.is_set()) {
    log_warning(heapsampler)("%s", error.message());
  }
}

static bool writes_file(const Recording& recording, Occasion occasion) {
  return recording.writes_at(occasion) && recording.settings().has_file();
}

static void warn_of_shortfall(Dump& dump) {
  Buffer shortfall;
  if (Census::explain_shortfall(dump.comments(), shortfall)) {
    log_warning(heapsampler)("%s", shortfall.text());
  }
}

// `mark` goes into the file's name, and may be empty.
static void write_own_file(const Recording& recording, Dump& dump, const char* mark, Error& error) {
  Buffer path;
  Files::name_new_file(recording.settings().file, path);
  Files::mark(path, mark);
  dump.write(recording.settings().dump, path, error);
}

void Triggers::at_interval(Recording& recording) {
  if (!writes_file(recording, Occasion::interval)) {
    return;
  }
  Series& series = Outputs::of(recording).series;
  Buffer path;
  const jlong millis = Files::name_new_file(recording.settings().file, path);
  // At exit, either a newer profile follows or the one before has to do.
  Dump dump(recording, "interval", &is_exiting /* is_cancelled */);
  dump.note_no_collection();
  Error error;
  dump.write({false /* paths */, recording.settings().dump.paths_limit_nanos}, path, error);
  if (!error.is_set()) {
    series.add(path, millis);
    warn_of_shortfall(dump);
  } else if (!series.last_failed() && !Atomic::load(&is_exiting)) {
    warn_of(error);
  }
  series.last_failed() = error.is_set();
}

void Triggers::at_checkpoint(Recording& recording, uint number, Error& error) {
  const char* const why_none = ForcedCollection::run(false /* at_exit */);
  // The exit waits for this file, and so leaves no half of it behind.
  Blocking::Locker locker(last_words_lock);
  if (why_none == nullptr && writes_file(recording, Occasion::interval) && !Atomic::load(&is_exiting)) {
    Dump dump(recording, "checkpoint");
    dump.note_collection(why_none);
    Buffer mark;
    mark.print(".checkpoint-%u", number);
    write_own_file(recording, dump, mark.text(), error);
  }
}

// A program may survive one kind of error and die of the other, so each kind gets a profile.
void Triggers::at_out_of_memory(JavaThread* thread, const FailedAllocation& failed) {
  const Occasion occasion = failed.is_in_heap() ? Occasion::heap_exhausted : Occasion::other_memory_exhausted;
  Blocking::Locker locker(last_words_lock);
  Registry::for_each([&](Recording& recording) {
    const uint number = writes_file(recording, occasion) ? Outputs::of(recording).count_error(occasion) : 0;
    if (number > 0) {
      // The collector has just done all that it can.
      Dump dump(recording, "oom");
      dump.note_no_collection();
      ProcessFacts::add_failed_allocation(dump.comments(), thread, failed);
      Error error;
      write_own_file(recording, dump, number == 1 ? ".oom" : ".oom-2", error);
      warn_of(error);
      warn_of_shortfall(dump);
    }
  });
}

// A service that is told to stop should do so at once, and its last periodic file has nearly all that one more
// profile would say. So that is left out if it is large, unless the options ask for work at the exit anyway.
bool Triggers::would_delay_exit(Recording& recording) {
  const Settings& settings = recording.settings();
  if (settings.exit_gc || settings.dump.paths || !Outputs::of(recording).series.has_file()) {
    return false;
  }
  // Writing takes about as long for a row as for so many of its frames. The most is some 0.15 s of work.
  const double frames_per_row = 40;
  const double most_frames = 10 * 1000 * 1000;
  const Recording::ProfileSize size = recording.profile_size();
  return size.rows * (size.mean_depth + frames_per_row) > most_frames;
}

void Triggers::prepare_for_exit() {
  Atomic::store(&is_exiting, true);
}

void Triggers::at_exit() {
  assert(Atomic::load(&is_exiting), "prepare_for_exit() comes first");
  Blocking::Locker locker(last_words_lock);
  bool has_tried_collection = false;
  const char* why_none = nullptr;
  const auto write = [&](Recording& recording, bool those_that_collect) {
    const Settings& settings = recording.settings();
    if (!writes_file(recording, Occasion::exit) || settings.exit_gc != those_that_collect) {
      return;
    }
    if (would_delay_exit(recording)) {
      log_info(heapsampler)("Recording \"%s\" is too large to write at exit, and ends with its last periodic file", settings.name);
      return;
    }
    Dump dump(recording, "exit");
    if (settings.exit_gc && !has_tried_collection) {
      why_none = ForcedCollection::run(true /* at_exit */);
      has_tried_collection = true;
    }
    if (settings.exit_gc) {
      dump.note_collection(why_none);
    } else {
      dump.note_no_collection();
    }
    Error error;
    write_own_file(recording, dump, "", error);
    warn_of(error);
  };
  // A collection lets cleaners free native memory, which its profile must still show.
  Registry::for_each([&](Recording& recording) { write(recording, false); });
  Registry::for_each([&](Recording& recording) { write(recording, true); });
}

} // namespace heapsampler
