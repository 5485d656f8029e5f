// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLEROPTIONS_HPP
#define SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLEROPTIONS_HPP

#include "heapsampler/utilities/heapSamplerError.hpp"
#include "jvm.h"

// The options of the flag and of the commands, and their one parser.
class HeapSampler::Options {
public:
  // Where options can be given.
  enum Use { flag = 1, start = 2, dump = 4, name_only = 8, no_options = 16 };

  enum class Type { text, boolean, number, size, duration };

  struct Definition {
    const char* key;
    Type type;
    int uses;
    size_t offset;
    uint64_t min;
    uint64_t max; // for text, of the length
    const char* default_text;
    const char* description;
  };

  static const Definition definitions[];
  static const int definition_count;

  static constexpr const char* agent_name_prefix = "jvmti-";

  uint64_t rate = 0;
  uint64_t only_thread = 0;
  uint64_t depth = 0;
  uint64_t keep = 0;
  jlong delay_nanos = 0;
  jlong duration_nanos = 0;
  jlong interval_nanos = 0;
  jlong paths_limit_nanos = 0;
  bool threads = false;
  bool jit = false;
  bool exit_gc = false;
  bool auto_gc = false;
  bool checkpoints = false;
  bool gc = false;
  bool paths = false;
  bool has_default_file = false;
  char name[256] = "";
  char file[JVM_MAXPATHLEN] = "";

  // Not given as text.
  const JvmtiEnv* agent = nullptr;
  uint32_t garbage_capacity = 0;

  // Has the defaults.
  Options();

  // Commas separate options, and so do spaces except in the flag.
  void parse(Use use, const char* text, Error& error);

  bool needs_timer() const { return delay_nanos > 0 || duration_nanos > 0 || interval_nanos > 0; }
  bool has_file() const { return file[0] != '\0'; }
  bool prints_profile() const { return strcmp(file, "-") == 0; }

private:
  void set(const Definition& definition, const char* value, Error& error);
  void complete(Use use, Error& error);
};

#endif // SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLEROPTIONS_HPP
