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

static volatile bool is_exiting = false;

// A thread that has run out of heap, or one that is exiting, may end the VM next. So each waits for the other's files.
static Blocking::Lock last_words_lock;

static void warn_of(const Error& error) {
  if (error.is_set()) {
    log_warning(heapsampler)("%s", error.message());
  }
}

// A stopped heap recording still follows its samples. A census is a pause, which must not come outside the time
// that the user chose.
static bool writes_file(const Recording& recording) {
  const bool has_news = recording.kind() == Kind::census ? recording.state() == Recording::State::running : recording.is_open();
  return has_news && recording.settings().has_file();
}

// `mark` goes into the file's name, and may be empty.
static void write_own_file(const Recording& recording, Dump& dump, const char* mark, Error& error) {
  Buffer path;
  Files::name_new_file(recording.settings().file, path);
  Files::mark(path, mark);
  dump.write(recording.settings().dump, path, error);
}

void Triggers::at_interval(Recording& recording) {
  if (!writes_file(recording)) {
    return;
  }
  Series& series = Outputs::of(recording).series;
  Buffer path;
  const jlong millis = Files::name_new_file(recording.settings().file, path);
  // At exit, either a newer profile follows or the one before has to do.
  Dump dump(&recording, "interval", &is_exiting /* is_cancelled */);
  dump.note_no_collection();
  Error error;
  dump.write({false /* paths */, recording.settings().dump.paths_limit_nanos}, path, error);
  if (!error.is_set()) {
    series.add(path, millis);
  } else if (!series.last_failed() && !Atomic::load(&is_exiting)) {
    warn_of(error);
  }
  series.last_failed() = error.is_set();
}

void Triggers::at_checkpoint(Recording& recording, uint number, Error& error) {
  const char* const why_none = ForcedCollection::run(false /* at_exit */);
  // The exit waits for this file, and so leaves no half of it behind.
  Blocking::Locker locker(last_words_lock);
  if (why_none == nullptr && writes_file(recording) && !Atomic::load(&is_exiting)) {
    Dump dump(&recording, "checkpoint");
    dump.note_collection(why_none);
    Buffer mark;
    mark.print(".checkpoint-%u", number);
    write_own_file(recording, dump, mark.text(), error);
  }
}

// Calls add_facts(comments) for each profile.
template <typename F>
static void write_at_first_error(bool only_censuses, F add_facts) {
  Blocking::Locker locker(last_words_lock);
  Registry::for_each([&](Recording& recording) {
    if ((!only_censuses || recording.kind() == Kind::census) && writes_file(recording) && Outputs::of(recording).claim_out_of_memory()) {
      // The collector has just done all that it can.
      Dump dump(&recording, "oom");
      dump.note_no_collection();
      add_facts(dump.comments());
      Error error;
      write_own_file(recording, dump, ".oom", error);
      warn_of(error);
      Buffer shortfall;
      if (Census::explain_shortfall(dump.comments(), shortfall)) {
        log_warning(heapsampler)("%s", shortfall.text());
      }
    }
  });
}

void Triggers::at_out_of_memory(JavaThread* thread, Klass* klass, size_t words) {
  write_at_first_error(false /* only_censuses */, [&](Facts& facts) { ProcessFacts::add_failed_allocation(facts, thread, klass, words); });
}

// A census shows what holds the class loaders.
void Triggers::at_out_of_metaspace() {
  write_at_first_error(true /* only_censuses */, [](Facts& facts) { facts.add("exhausted", "metaspace"); });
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
  Registry::for_each([&](Recording& recording) {
    if (!writes_file(recording) || recording.kind() == Kind::census) {
      return;
    }
    const Settings& settings = recording.settings();
    if (would_delay_exit(recording)) {
      log_info(heapsampler)("Recording \"%s\" is too large to write at exit, and ends with its last periodic file", settings.name);
      return;
    }
    Dump dump(&recording, "exit");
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
  });
}

} // namespace heapsampler
