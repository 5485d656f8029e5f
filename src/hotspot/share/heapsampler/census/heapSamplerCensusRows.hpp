// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_CENSUS_HEAPSAMPLERCENSUSROWS_HPP
#define SHARE_HEAPSAMPLER_CENSUS_HEAPSAMPLERCENSUSROWS_HPP

#include "heapsampler/census/heapSamplerHoldings.hpp"
#include "heapsampler/paths/heapSamplerSelection.hpp"
#include "heapsampler/pprof/heapSamplerProfileWriter.hpp"

namespace heapsampler {

// Writes the rows of a census: one for each class at each path that a Selection of the elements keeps. All else is
// merged into the remainder of its nearest kept ancestor. Like paths come together, which compresses well.
class CensusRows : public StackObj {
  // Both are in the order of `layout`.
  enum Type { native_space, inuse_objects, inuse_space, type_count };
  enum Label { class_label, path_label, path_objects_label, root_threads_label };

  // What is known of one of the holdings' texts.
  struct Named {
    uint32_t location; // 0 until first used
    uint32_t string;   // likewise
    Amount gathered;   // for the class of that name
  };

  const Holdings& _holdings;
  const Selection& _selection;
  const uint _most_frames;
  ProfileWriter& _writer;
  Named* const _named;
  Blocks<uint32_t> _gathered_classes;

  // The path so far.
  Blocks<uint32_t> _locations;
  Buffer _path;
  Buffer _path_objects;
  uint32_t _threads;

  bool stays(uint32_t element) const;
  Named& named(uint32_t text);
  void gather_rows(uint32_t element);
  void gather_branch(uint32_t element);
  void write_gathered();
  template <typename F> void beneath(const char* text, uint32_t location, uint64_t objects, F f);
  void write_children(uint32_t first, const char* remainder_text);

public:
  static const ProfileLayout layout;

  CensusRows(const Holdings& holdings, const Selection& selection, uint most_frames, ProfileWriter& writer);
  ~CensusRows();

  // False if there is no memory.
  bool write();
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_CENSUS_HEAPSAMPLERCENSUSROWS_HPP
