// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/native/heapSamplerAddressTable.hpp"
#include "heapsampler/native/heapSamplerNativeLane.hpp"
#include "heapsampler/sites/heapSamplerLane.inline.hpp"

namespace heapsampler {

void NativeLane::take_sample(JavaThread* thread, const NativeSample& sample) {
  _waiting[count()] = sample;
  walk_stack(thread);
  add_sample(thread, (uint32_t)sample.source, size_range(sample.bytes / HeapWordSize));
}

uint64_t NativeLane::empty_into(Sites& sites, Pace& pace) {
  const uint length = count();
  uint32_t site_ids[capacity];
  const uint64_t depth_sum = Lane::empty_into(sites, site_ids);
  for (uint i = 0; i < length; i++) {
    const NativeSample& sample = _waiting[i];
    const double weight = Statistics::weight(sample.bytes, _rate);
    sites.count(site_ids[i], weight, weight * (double)sample.bytes);
    pace.count((jlong)sample.millis * NANOSECS_PER_MILLISEC);
    AddressTable::set_site(sample, site_ids[i]);
  }
  return depth_sum;
}

} // namespace heapsampler
