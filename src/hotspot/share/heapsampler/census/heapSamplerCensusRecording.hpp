// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_CENSUS_HEAPSAMPLERCENSUSRECORDING_HPP
#define SHARE_HEAPSAMPLER_CENSUS_HEAPSAMPLERCENSUSRECORDING_HPP

#include "heapsampler/recording/heapSamplerRecording.hpp"

namespace heapsampler {

// A recording that samples nothing. Each of its profiles is a census, taken when it is written.
class CensusRecording : public Recording {
  explicit CensusRecording(const Settings& settings) : Recording(settings) {}

  void begin_sampling() override;
  void end_sampling() override {}
  void describe(const Moment& moment, Facts& facts) const;

public:
  // Null if there is no memory. It is in the registry, with one pin.
  static CensusRecording* create(const Settings& settings);

  void describe(Facts& facts) override { describe(moment(), facts); }
  ProfileSize profile_size() override { return {}; }
  bool write_profile(const DumpSettings& dump, Facts& comments, ProfileOutput output) override;
  // A census is a pause, which must not come outside the time that the user chose.
  bool writes_at(Occasion occasion) const override { return state() == State::running && occasion != Occasion::exit; }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_CENSUS_HEAPSAMPLERCENSUSRECORDING_HPP
