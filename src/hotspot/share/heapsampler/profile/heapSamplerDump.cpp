// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/paths/heapSamplerPaths.hpp"
#include "heapsampler/profile/heapSamplerDump.hpp"
#include "heapsampler/profile/heapSamplerFiles.hpp"
#include "heapsampler/profile/heapSamplerGzip.hpp"
#include "heapsampler/profile/heapSamplerPprof.hpp"
#include "heapsampler/recording/heapSamplerRegistry.hpp"
#include "heapsampler/recording/heapSamplerTimer.hpp"
#include "heapsampler/utilities/heapSamplerBlocking.hpp"
#include "heapsampler/utilities/heapSamplerText.hpp"
#include "logging/log.hpp"
#include "memory/resourceArea.hpp"

HeapSampler::Dump::Dump(Recording& recording, const char* trigger) : _recording(recording) {
  _comments.add("trigger", "%s", trigger);
}

void HeapSampler::Dump::note_collection(const char* why_none) {
  if (why_none == nullptr) {
    _comments.add("collection", "done");
  } else {
    _comments.add("collection", "skipped: %s", why_none);
  }
}

void HeapSampler::Dump::encode(const Options& options, Buffer& profile, Error& error) {
  if (!Gzip::prepare()) {
    return error.set(Error::io, "Cannot load the JDK's zip library, which compresses the profile.");
  }
  _comments.add_process();
  Snapshot snapshot(_recording, Snapshot::Content::live_and_sites);
  Paths paths(snapshot);
  bool succeeded = !options.paths || paths.take_snapshot_and_search(options.paths_limit_nanos, _comments);
  Blocking::run([&] {
    succeeded = succeeded && (options.paths || snapshot.take()) &&
                Pprof(snapshot, profile, _is_cancelled).write(_comments, options.paths ? &paths : nullptr);
  });
  if (!succeeded) {
    error.set(Error::memory, "There is no native memory to write the profile of recording \"%s\".", _recording.options().name);
  }
}

void HeapSampler::Dump::write(const Options& options, const Buffer& path, Error& error) {
  Buffer profile;
  encode(options, profile, error);
  if (!error.is_set()) {
    Blocking::run([&] { Files::write(path, profile, error); });
  }
  if (!error.is_set()) {
    log_info(heapsampler)("Wrote recording \"%s\" to %s", _recording.options().name, path.text());
  }
}

static void warn_of(const HeapSampler::Error& error) {
  if (error.is_set()) {
    log_warning(heapsampler)("%s", error.message());
  }
}

static volatile bool is_exiting = false;

// A service that is told to stop should do so at once, and its last periodic file has nearly all that one more
// profile would say. So that is left out if it is large, unless the options ask for work at the exit anyway.
bool HeapSampler::Dump::would_delay_exit(Recording& recording) {
  const Options& options = recording.options();
  if (options.exit_gc || options.paths || !recording.series().has_file()) {
    return false;
  }
  // Writing takes about as long for a row as for so many of its frames. The most is some 0.15 s of work.
  const double frames_per_row = 40;
  const double most_frames = 10 * 1000 * 1000;
  const Recording::Summary summary = recording.summary();
  const double mean_depth = (double)summary.lanes.depth_sum / (double)MAX2<uint64_t>(summary.samples.taken, 1);
  return ((double)summary.sites + (double)summary.samples.live()) * (mean_depth + frames_per_row) > most_frames;
}

void HeapSampler::Dump::periodically(Recording& recording) {
  Series& series = recording.series();
  Buffer path;
  const jlong millis = Files::name_new_file(recording.options().file, path);
  Dump dump(recording, "interval");
  // At exit, either a newer profile follows or the one before has to do.
  dump._is_cancelled = &is_exiting;
  dump.note_no_collection();
  Error error;
  dump.write(Options(), path, error);
  if (!error.is_set()) {
    series.add(path, millis);
  } else if (!series.last_failed() && !Atomic::load(&is_exiting)) {
    warn_of(error);
  }
  series.last_failed() = error.is_set();
}

// A failing thread or an exiting one may end the VM next, so each waits for the other's files.
static Semaphore last_words_semaphore(1);

static bool writes_file(const HeapSampler::Recording& recording) {
  return recording.is_open() && recording.options().has_file();
}

void HeapSampler::Dump::at_checkpoint(Recording& recording, uint number, Error& error) {
  const char* const why_none = Collector::collect(false /* at_exit */);
  // The exit waits for this file, and so leaves no half of it behind.
  Blocking::Locker locker(last_words_semaphore);
  if (why_none == nullptr && writes_file(recording) && !Atomic::load(&is_exiting)) {
    Dump dump(recording, "checkpoint");
    dump.note_collection(why_none);
    Buffer path;
    Buffer mark;
    mark.print(".checkpoint-%u", number);
    Files::name_new_file(recording.options().file, path);
    Files::mark(path, mark.text());
    dump.write(recording.options(), path, error);
  }
}

void HeapSampler::Dump::at_exit() {
  Atomic::store(&is_exiting, true);
  Timer::stop();

  Blocking::Locker locker(last_words_semaphore);
  bool has_tried_collection = false;
  const char* why_none = nullptr;
  Registry::for_each([&](Recording& recording) {
    if (!writes_file(recording)) {
      return;
    }
    const Options& options = recording.options();
    if (would_delay_exit(recording)) {
      log_info(heapsampler)("Recording \"%s\" is too large to write at exit, and ends with its last periodic file", options.name);
      return;
    }
    Dump dump(recording, "exit");
    if (options.exit_gc && !has_tried_collection) {
      why_none = Collector::collect(true /* at_exit */);
      has_tried_collection = true;
    }
    if (options.exit_gc) {
      dump.note_collection(why_none);
    } else {
      dump.note_no_collection();
    }
    Buffer path;
    Files::name_new_file(options.file, path);
    Error error;
    dump.write(options, path, error);
    warn_of(error);
  });
}

static void describe_failed_allocation(HeapSampler::Status& comments, JavaThread* thread, Klass* klass, size_t words) {
  using Text = HeapSampler::Text;
  ResourceMark rm(thread);
  HandleMark hm(thread);
  HeapSampler::Buffer text;
  Text::append_class(text, klass);
  comments.add("failed_allocation_class", "%s", text.text());
  comments.add_number("failed_allocation_bytes", (uint64_t)words * HeapWordSize);
  comments.add("failed_allocation_thread", "%s", thread->vthread() == nullptr ? "" : JavaThread::name_for(thread->vthread()));
  int frames_left = 64;
  HeapSampler::Walker::for_each_java_frame(thread, [&](Method* method, int bci) {
    text.clear();
    Text::append_method(text, method);
    const Symbol* const file = method->method_holder()->source_file_name();
    const int line = method->is_native() ? -1 : method->line_number_from_bci(bci);
    text.print("(%s", method->is_native() ? "Native Method" : file == nullptr ? "Unknown Source" : file->as_C_string());
    if (line >= 0) {
      text.print(":%d", line);
    }
    comments.add("failed_allocation_at", "%s)", text.text());
    return --frames_left > 0;
  });
}

void HeapSampler::Dump::on_out_of_memory(JavaThread* thread, Klass* klass, size_t words) {
  Blocking::Locker locker(last_words_semaphore);
  Registry::for_each([&](Recording& recording) {
    if (writes_file(recording) && recording.claim_out_of_memory()) {
      // The collector has just done all that it can.
      Dump dump(recording, "oom");
      dump.note_no_collection();
      describe_failed_allocation(dump._comments, thread, klass, words);
      Buffer path;
      Files::name_new_file(recording.options().file, path);
      Files::mark(path, ".oom");
      Error error;
      dump.write(recording.options(), path, error);
      warn_of(error);
    }
  });
}
