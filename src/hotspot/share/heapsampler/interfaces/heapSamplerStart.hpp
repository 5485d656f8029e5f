// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_INTERFACES_HEAPSAMPLERSTART_HPP
#define SHARE_HEAPSAMPLER_INTERFACES_HEAPSAMPLERSTART_HPP

#include "heapsampler/recording/heapSamplerSettings.hpp"
#include "heapsampler/utilities/heapSamplerError.hpp"
#include "memory/allStatic.hpp"

namespace heapsampler {

// Starts a recording for any of the interfaces: one of the right kind, with all that its files need.
class Start : AllStatic {
public:
  // All of them or none.
  static void recordings(const Settings* settings, uint count, Error& error);
  static void recording(const Settings& settings, Error& error) { recordings(&settings, 1, error); }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_INTERFACES_HEAPSAMPLERSTART_HPP
