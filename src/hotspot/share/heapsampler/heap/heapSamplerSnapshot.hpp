// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERSNAPSHOT_HPP
#define SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERSNAPSHOT_HPP

#include "heapsampler/heap/heapSamplerHeapRecording.hpp"

namespace heapsampler {

// A copy of the changing parts of a recording at one moment, in memory outside the limit.
// Names and stacks never change, and are read from the recording, which must stay pinned.
//
// It is copied in slices, and threads that wait for the recording's lock get it in between.
// Copyable sees to it that their changes do not show.
class Snapshot : public StackObj {
public:
  enum class Content { live, recent_garbage, garbage_subset, live_and_sites };

private:
  HeapRecording& _recording;
  const Content _content;
  HeapRecording::Summary _summary;
  Names::Counts _name_counts;
  Copyable<Sample>::Copy _first_samples; // the old ones, or the garbage
  Copyable<Sample>::Copy _young_samples;
  Copyable<Sites::Site>::Copy _sites;
  Copyable<Survivors::Totals>::Copy _survivors;
  uint32_t _oldest_garbage;

  template <typename F> void for_each_part(F f);
  bool has_room();

public:
  Snapshot(HeapRecording& recording, Content content);
  ~Snapshot();

  // False if there is no memory.
  bool take();

  HeapRecording& recording() const { return _recording; }
  const HeapRecording::Summary& summary() const { return _summary; }
  const Names::Counts& name_counts() const { return _name_counts; }
  const Copyable<Sites::Site>::Copy& sites() const { return _sites; }
  const Copyable<Survivors::Totals>::Copy& survivors() const { return _survivors; }

  // Recent garbage comes newest first.
  uint32_t sample_count() const { return _first_samples.length() + _young_samples.length(); }
  Sample& sample(uint32_t index) const {
    const uint32_t count = _first_samples.length();
    return index >= count ? _young_samples[index - count] :
           _first_samples[_content == Content::recent_garbage ? (_oldest_garbage + count - 1 - index) % count : index];
  }

  uint32_t age_of(const Sample& sample) const { return is_live() ? _summary.samples.age_of(sample) : sample.age_base; }
  // The clock of samples is coarse, and may lag the start.
  jlong time_of(const Sample& sample) const { return MAX2(sample.time, _summary.start_nanos); }
  bool is_live() const { return _content == Content::live || _content == Content::live_and_sites; }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_HEAP_HEAPSAMPLERSNAPSHOT_HPP
