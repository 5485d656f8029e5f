// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERLASTINGLOADERS_HPP
#define SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERLASTINGLOADERS_HPP

#include "heapsampler/utilities/heapSamplerIndex.hpp"
#include "memory/allocation.hpp"

class ClassLoaderData;

namespace heapsampler {

// The class loaders that are in use: the built-in ones, and the threads' context loaders with their parents.
//
// Their static fields are roots. Those of any other loader are reached through whatever holds the loader or one of
// its objects, since that is where a leak of loaders must be mended.
class LastingLoaders : public StackObj {
  Blocks<const ClassLoaderData*> _of_threads;
  Index _index;

public:
  explicit LastingLoaders(Memory& memory);

  bool has(const ClassLoaderData* data) const;
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERLASTINGLOADERS_HPP
