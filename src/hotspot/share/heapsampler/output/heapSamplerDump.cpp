// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/census/heapSamplerCensus.hpp"
#include "heapsampler/output/heapSamplerDump.hpp"
#include "heapsampler/output/heapSamplerFiles.hpp"
#include "heapsampler/output/heapSamplerProcessFacts.hpp"
#include "heapsampler/pprof/heapSamplerGzip.hpp"
#include "heapsampler/utilities/heapSamplerBlocking.hpp"
#include "logging/log.hpp"

namespace heapsampler {

Dump::Dump(Recording* recording, const char* trigger, const volatile bool* is_cancelled) :
  _recording(recording),
  _is_cancelled(is_cancelled) {
  _comments.add("trigger", "%s", trigger);
}

void Dump::note_collection(const char* why_none) {
  if (why_none == nullptr) {
    _comments.add("collection", "done");
  } else {
    _comments.add("collection", "skipped: %s", why_none);
  }
}

void Dump::encode(const DumpSettings& settings, Buffer& profile, Error& error) {
  if (!Gzip::prepare()) {
    return error.set(Error::io, "Cannot load the JDK's zip library, which compresses the profile.");
  }
  ProcessFacts::add_heap_and_process(_comments);
  const ProfileOutput output = {profile, _is_cancelled};
  if (_recording == nullptr && !Census::write({settings.paths_limit_nanos}, _comments, output)) {
    error.set(Error::memory, "There is no native memory for a census.");
  } else if (_recording != nullptr && !_recording->write_profile(settings, _comments, output)) {
    error.set(Error::memory, "There is no native memory to write the profile of recording \"%s\".", _recording->settings().name);
  }
}

void Dump::write(const DumpSettings& settings, const Buffer& path, Error& error) {
  Buffer profile;
  encode(settings, profile, error);
  if (!error.is_set()) {
    Blocking::run([&] { Files::write(path, profile, error); });
  }
  if (!error.is_set() && _recording == nullptr) {
    log_info(heapsampler)("Wrote a census to %s", path.text());
  } else if (!error.is_set()) {
    log_info(heapsampler)("Wrote recording \"%s\" to %s", _recording->settings().name, path.text());
  }
}

} // namespace heapsampler
