// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/interfaces/heapSamplerOptions.hpp"
#include "heapsampler/interfaces/heapSamplerStart.hpp"
#include "heapsampler/interfaces/heapSamplerStartFlags.hpp"
#include "runtime/java.hpp"
#include "runtime/os.hpp"
#include "utilities/growableArray.hpp"

namespace heapsampler {

static GrowableArrayCHeap<const char*, mtArguments>* flags = nullptr;

void StartFlags::add(const char* options) {
  if (flags == nullptr) {
    flags = new GrowableArrayCHeap<const char*, mtArguments>();
  }
  flags->append(os::strdup_check_oom(options, mtArguments));
}

// Of the flags that name the same recording the last one wins, as with other flags.
static void start_all(Error& error) {
  Settings* const all = NEW_C_HEAP_ARRAY(Settings, flags->length() * kind_count, mtArguments);
  uint count = 0;
  for (int i = 0; i < flags->length() && !error.is_set(); i++) {
    Options options;
    options.parse(Options::flag, flags->at(i), error);
    count += options.recordings(Options::flag, all + count, error);
  }
  for (uint i = 0; i < count && !error.is_set(); i++) {
    bool overridden = false;
    for (uint later = i + 1; later < count; later++) {
      overridden |= strcmp(all[i].name, all[later].name) == 0;
    }
    if (!overridden) {
      Start::recording(all[i], error);
    }
  }
  FREE_C_HEAP_ARRAY(Settings, all);
}

void StartFlags::start_recordings() {
  // Unlike a flag in JAVA_TOOL_OPTIONS, this passes silently through a JVM that has no sampler.
  const char* const from_environment = os::have_special_privileges() ? nullptr : ::getenv("HEAPSAMPLER_START");
  if (from_environment != nullptr && *from_environment != '\0') {
    add(from_environment);
  }
  if (flags != nullptr) {
    Error error;
    start_all(error);
    if (error.is_set()) {
      vm_exit_during_initialization("-XX:StartHeapSampling", error.message());
    }
  }
}

} // namespace heapsampler
