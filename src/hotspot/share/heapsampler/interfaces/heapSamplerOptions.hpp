// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_INTERFACES_HEAPSAMPLEROPTIONS_HPP
#define SHARE_HEAPSAMPLER_INTERFACES_HEAPSAMPLEROPTIONS_HPP

#include "heapsampler/recording/heapSamplerSettings.hpp"
#include "heapsampler/utilities/heapSamplerError.hpp"

namespace heapsampler {

// Reads the options of the flag and of the commands.
class Options {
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

  // A command that is not a start uses only the name, the file and `dump`.
  Settings settings = {};
  // Whether a dump collects first.
  bool gc = false;

  // Has the defaults.
  Options();

  // Commas separate options, and so do spaces except in the flag.
  void parse(Use use, const char* text, Error& error);

  bool prints_profile() const { return strcmp(settings.file, "-") == 0; }

private:
  void set(const Definition& definition, const char* value, Error& error);
  void complete(Use use, Error& error);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_INTERFACES_HEAPSAMPLEROPTIONS_HPP
