// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/census/heapSamplerCensus.hpp"
#include "heapsampler/census/heapSamplerCensusRecording.hpp"

namespace heapsampler {

CensusRecording* CensusRecording::create(const Settings& settings) {
  CensusRecording* const recording = new CensusRecording(settings);
  if (recording != nullptr) {
    Registry::add(recording);
  }
  return recording;
}

void CensusRecording::begin_sampling() {
  const FairLock::Locker locker(lock());
  start_clocks();
}

void CensusRecording::describe(const Moment& moment, Facts& facts) const {
  describe_moment(moment, facts);
  facts.add_number("depth", settings().depth);
  facts.add("threads", "%s", BOOL_TO_STR(settings().threads));
}

bool CensusRecording::write_profile(const DumpSettings& dump, Facts& comments, ProfileOutput output) {
  const Moment now = moment();
  Facts own;
  describe(now, own);
  return Census::write({dump.paths_limit_nanos, settings().threads, (uint)settings().depth, now.now_nanos - now.start_nanos, &own}, comments, output);
}

} // namespace heapsampler
