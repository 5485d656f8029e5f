// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERSETTINGS_HPP
#define SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERSETTINGS_HPP

#include "jvm.h"
#include "utilities/globalDefinitions.hpp"

class JvmtiEnv;

namespace heapsampler {

// What a recording measures.
enum class Kind { heap, native, census };
const int kind_count = 3;

// As in the option event.
inline const char* name_of(Kind kind) {
  const char* const names[kind_count] = {"heap", "native", "census"};
  return names[(int)kind];
}

// How one profile is made.
struct DumpSettings {
  bool paths;
  jlong paths_limit_nanos;
};

// What a recording was started with. Options has the defaults, and says what each means.
struct Settings {
  // Begins the name of every recording that an agent starts, and of no other.
  static constexpr const char* agent_name_prefix = "jvmti-";

  // What to sample.
  Kind kind;
  uint64_t rate;
  uint64_t only_thread;
  uint64_t depth;
  bool threads;
  bool jit;

  // When to sample.
  jlong delay_nanos;
  jlong duration_nanos;

  // When to write a profile unasked, and how.
  jlong interval_nanos;
  uint64_t keep;
  bool exit_gc;
  bool auto_gc;
  bool checkpoints;
  DumpSettings dump;

  // For a recording that an agent has started.
  const JvmtiEnv* agent;
  uint32_t garbage_capacity;

  bool has_default_file;
  char name[256];
  char file[JVM_MAXPATHLEN];

  bool needs_timer() const { return kind == Kind::native || delay_nanos > 0 || duration_nanos > 0 || interval_nanos > 0; }
  bool has_file() const { return file[0] != '\0'; }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERSETTINGS_HPP
