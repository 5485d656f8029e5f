// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_INTERFACES_HEAPSAMPLERJVMTI_HPP
#define SHARE_HEAPSAMPLER_INTERFACES_HEAPSAMPLERJVMTI_HPP

#include "memory/allStatic.hpp"
#include "utilities/globalDefinitions.hpp"

namespace heapsampler {

// The JVMTI functions are in heapSamplerJvmti.cpp. Agent_OnLoad runs before the VM has locks
// or threads, so what agents start there is only noted, and carried out here.
class Jvmti : AllStatic {
public:
  static void start_early_recordings();
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_INTERFACES_HEAPSAMPLERJVMTI_HPP
