// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PPROF_HEAPSAMPLERPROFILELOCATIONS_HPP
#define SHARE_HEAPSAMPLER_PPROF_HEAPSAMPLERPROFILELOCATIONS_HPP

#include "heapsampler/pprof/heapSamplerProfileStrings.hpp"
#include "heapsampler/pprof/heapSamplerProtobuf.hpp"

namespace heapsampler {

// The locations and functions of a profile. Each is written at its first use.
// A lack of memory gives the id 0, and shows in `memory`.
class ProfileLocations : public StackObj {
  ProfileStrings& _strings;
  Protobuf& _profile;

  Blocks<uint64_t> _functions; // the hash of each one's text; ids count from 1
  Blocks<uint64_t> _locations; // likewise
  Index _function_index;
  Index _location_index;

  Protobuf _message;
  Protobuf _line;

public:
  ProfileLocations(Memory& memory, ProfileStrings& strings, Protobuf& profile);

  // The one mapping that all locations lie in.
  void write_mapping();

  // Takes the ids of strings, of which the last two may be 0.
  uint32_t function(uint32_t name, uint32_t system_name, uint32_t file);
  uint32_t location(uint32_t function, int line);
  // For a frame that stands for no method.
  uint32_t location_of_text(const char* utf8) { return location(function(_strings.id(utf8), 0, 0), 0); }

  bool has_failed() const { return _message.has_failed() || _line.has_failed(); }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PPROF_HEAPSAMPLERPROFILELOCATIONS_HPP
