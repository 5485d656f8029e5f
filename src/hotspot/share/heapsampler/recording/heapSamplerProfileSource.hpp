// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERPROFILESOURCE_HPP
#define SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERPROFILESOURCE_HPP

#include "heapsampler/pprof/heapSamplerProfileWriter.hpp"
#include "heapsampler/recording/heapSamplerSettings.hpp"
#include "heapsampler/utilities/heapSamplerBuffer.hpp"
#include "heapsampler/utilities/heapSamplerFacts.hpp"

namespace heapsampler {

// What a profile can be made of: a recording, or the heap as it is now.
class ProfileSource {
protected:
  ~ProfileSource() = default;

public:
  // What messages call it.
  virtual void append_title(Buffer& out) const = 0;

  // The profile's comments are the source's own facts and then `comments`, to which it may add.
  // A Java thread must be in the VM. False if there is no memory, or it was cancelled.
  virtual bool write_profile(const DumpSettings& dump, Facts& comments, ProfileOutput output) = 0;
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERPROFILESOURCE_HPP
