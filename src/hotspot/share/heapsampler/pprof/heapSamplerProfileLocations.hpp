// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PPROF_HEAPSAMPLERPROFILELOCATIONS_HPP
#define SHARE_HEAPSAMPLER_PPROF_HEAPSAMPLERPROFILELOCATIONS_HPP

#include "heapsampler/pprof/heapSamplerProfileStrings.hpp"
#include "heapsampler/pprof/heapSamplerProtobuf.hpp"
#include "heapsampler/stack/heapSamplerNames.hpp"
#include "heapsampler/utilities/heapSamplerFacts.hpp"

namespace heapsampler {

// Turns the frame ids of Names into the locations and functions of a profile, and writes each at its first use.
// A lack of memory gives the id 0, and shows in `memory`.
class ProfileLocations : public StackObj {
  const Names& _names;
  const Names::Counts _counts;
  Memory& _memory;
  ProfileStrings& _strings;
  Protobuf& _profile;

  Blocks<uint64_t> _functions; // the hash of each one's text; ids count from 1
  Blocks<uint64_t> _locations; // likewise
  Index _function_index;
  Index _location_index;
  Strings _folder_packages;

  // By the ids in Names, and 0 until first used.
  uint32_t* const _location_of_frame;
  uint32_t* const _function_of_method;

  Protobuf _message;
  Protobuf _line;

  uint32_t function(uint32_t name, uint32_t system_name, uint32_t file);
  void note_folder_package(const char* class_signature);
  uint32_t method_function(uint32_t method);
  uint32_t add_location(uint32_t frame);

public:
  ProfileLocations(const Names& names, Names::Counts counts, Memory& memory, ProfileStrings& strings, Protobuf& profile);
  ~ProfileLocations();

  // The one mapping that all locations lie in.
  void write_mapping();

  uint32_t location(uint32_t frame) { return _location_of_frame[frame] != 0 ? _location_of_frame[frame] : add_location(frame); }

  // The packages of the locations so far that were loaded from a folder; see Origins.
  void describe_folder_packages(Facts& facts) const;

  bool has_failed() const { return _message.has_failed() || _line.has_failed(); }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PPROF_HEAPSAMPLERPROFILELOCATIONS_HPP
