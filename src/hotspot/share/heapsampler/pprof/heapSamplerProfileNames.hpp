// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PPROF_HEAPSAMPLERPROFILENAMES_HPP
#define SHARE_HEAPSAMPLER_PPROF_HEAPSAMPLERPROFILENAMES_HPP

#include "heapsampler/pprof/heapSamplerProfileWriter.hpp"
#include "heapsampler/stack/heapSamplerNames.hpp"
#include "heapsampler/stack/heapSamplerOrigins.hpp"

namespace heapsampler {

// Writes frames, classes and threads to a profile by the ids that Names gave them.
class ProfileNames : public StackObj {
  ProfileWriter& _writer;
  ProfileStrings& _strings;
  const Names& _names;
  const Names::Counts _counts;
  Origins::Clues _clues;

  // By the ids in Names, and 0 until first used.
  uint32_t* const _location_of_frame;
  uint32_t* const _function_of_method;
  uint32_t* const _string_of_class;

  uint32_t method_function(uint32_t method);
  uint32_t add_location(uint32_t frame);

public:
  // Rows may use the ids that `counts` covers. If this leaves the writer's memory short, nothing may be called.
  ProfileNames(ProfileWriter& writer, const Names& names, Names::Counts counts);
  ~ProfileNames();

  uint32_t location_of(uint32_t frame) { return _location_of_frame[frame] != 0 ? _location_of_frame[frame] : add_location(frame); }

  // The frames come outermost first, and are overwritten.
  void begin_row(uint32_t* frames, uint depth, const int64_t* values);
  void add_class(uint label, uint32_t klass);
  void add_thread(uint name_label, uint id_label, uint32_t thread);

  // Says which of the code in the rows so far is the user's own; see Origins.
  void add_comments();
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PPROF_HEAPSAMPLERPROFILENAMES_HPP
