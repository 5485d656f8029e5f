// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERFILES_HPP
#define SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERFILES_HPP

#include "heapsampler/recording/heapSamplerSettings.hpp"
#include "heapsampler/utilities/heapSamplerBuffer.hpp"
#include "heapsampler/utilities/heapSamplerError.hpp"
#include "memory/allStatic.hpp"

namespace heapsampler {

// Names and writes profile files.
class Files : AllStatic {
public:
  static const char* default_pattern(Kind kind) {
    const char* const patterns[kind_count] = {"heap-%p-%t.pb.gz", "native-%p-%t.pb.gz", "census-%p-%t.pb.gz"};
    return patterns[(int)kind];
  }

  static void check_pattern(const char* pattern, Error& error);
  // Creates the folder, and makes sure that a file can be written there.
  static void check_writable(const char* pattern, Error& error);
  // Only warns if the file is the default one.
  static void check_at_start(const Settings& settings, Error& error);

  // Expands the pattern with the time of day, and returns that. It adds a millisecond or a few where another
  // profile has the name already, as can also happen after the clock has been set back.
  static jlong name_new_file(const char* pattern, Buffer& path);

  // Whether each profile gets a name of its own.
  static bool has_time(const char* pattern);

  // Gives an absolute path.
  static void expand(const char* pattern, jlong millis, Buffer& path);
  // How much of an expanded path leads to the end of the first name that has the time in it, if any has.
  static size_t length_to_timed_name(const char* pattern, const Buffer& path);
  // Puts a text such as ".oom" before ".pb.gz", or else at the end.
  static void mark(Buffer& path, const char* mark);

  // The file appears whole or not at all, and only its owner can read it.
  static void write(const Buffer& path, const Buffer& content, Error& error);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERFILES_HPP
