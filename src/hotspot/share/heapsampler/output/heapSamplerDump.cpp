// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/output/heapSamplerDump.hpp"
#include "heapsampler/output/heapSamplerFiles.hpp"
#include "heapsampler/output/heapSamplerProcessFacts.hpp"
#include "heapsampler/pprof/heapSamplerGzip.hpp"
#include "heapsampler/utilities/heapSamplerBlocking.hpp"
#include "logging/log.hpp"

namespace heapsampler {

Dump::Dump(ProfileSource& source, const char* trigger, const volatile bool* is_cancelled) :
  _source(source),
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
  if (!_source.write_profile(settings, _comments, {profile, _is_cancelled})) {
    Buffer title;
    _source.append_title(title);
    error.set(Error::memory, "There is no native memory to write %s.", title.text());
  }
}

void Dump::write(const DumpSettings& settings, const Buffer& path, Error& error) {
  Buffer profile;
  encode(settings, profile, error);
  if (!error.is_set()) {
    Blocking::run([&] { Files::write(path, profile, error); });
  }
  if (!error.is_set()) {
    Buffer title;
    _source.append_title(title);
    log_info(heapsampler)("Wrote %s to %s", title.text(), path.text());
  }
}

} // namespace heapsampler
