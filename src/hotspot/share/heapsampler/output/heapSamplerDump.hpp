// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERDUMP_HPP
#define SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERDUMP_HPP

#include "heapsampler/recording/heapSamplerProfileSource.hpp"
#include "heapsampler/utilities/heapSamplerBuffer.hpp"
#include "heapsampler/utilities/heapSamplerError.hpp"
#include "heapsampler/utilities/heapSamplerFacts.hpp"

namespace heapsampler {

// Makes one profile, and says why and when it was made. A Java thread must be in the VM.
class Dump : public StackObj {
  ProfileSource& _source;
  Facts _comments;
  const volatile bool* _is_cancelled;

public:
  // `trigger` says why it is made. See ProfileOutput for `is_cancelled`.
  Dump(ProfileSource& source, const char* trigger, const volatile bool* is_cancelled = nullptr);

  Facts& comments() { return _comments; }

  // What ForcedCollection::run() returned.
  void note_collection(const char* why_none);
  void note_no_collection() { _comments.add("collection", "not requested"); }

  void encode(const DumpSettings& settings, Buffer& profile, Error& error);
  void write(const DumpSettings& settings, const Buffer& path, Error& error);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_OUTPUT_HEAPSAMPLERDUMP_HPP
