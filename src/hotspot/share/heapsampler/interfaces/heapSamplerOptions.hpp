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
  enum Use { flag = 1, start = 2, dump = 4, name_only = 8, no_options = 16, census = 32 };

  enum class Type { text, boolean, number, size, duration };

  struct Definition {
    const char* key;
    Type type;
    int uses;
    int kinds; // a bit for each Kind that it applies to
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
  // The kinds to start, joined by '+'.
  char events[128] = {};
  // A bit for each definition.
  uint32_t given = 0;

  // Has the defaults.
  Options();

  // Commas separate options, and so do spaces except in the flag.
  void parse(Use use, const char* text, Error& error);

  // The settings of each recording that a start asks for. `result` must have room for kind_count. Returns how many.
  uint recordings(Use use, Settings* result, Error& error) const;

  // Settles what depends on the recording that a dump is of.
  void adapt_to(const Settings& recording, Error& error);

  bool prints_profile() const { return strcmp(settings.file, "-") == 0; }

private:
  void set(const Definition& definition, const char* value, Error& error);
  bool is_given(const char* key) const;
  int parse_events(Error& error) const;
  void refuse_unless_applicable(int kinds, Error& error) const;
  void complete(Settings& recording, Use use, bool is_one_of_several, Error& error) const;
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_INTERFACES_HEAPSAMPLEROPTIONS_HPP
