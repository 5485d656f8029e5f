// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERSNAPSHOT_HPP
#define SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERSNAPSHOT_HPP

#include "heapsampler/recording/heapSamplerRecording.hpp"

// A copy of the changing parts of a recording at one moment, in memory outside the limit.
// Names and stacks never change, and are read from the recording, which must stay pinned.
//
// It is copied in slices with the recording's lock released in between, so no thread waits
// for long. Whatever would move samples in the meantime first finishes the copy.
class HeapSampler::Snapshot : public StackObj {
  friend class Recording;

public:
  enum class Content { live, recent_garbage, garbage_subset, live_and_sites };

  template <typename T>
  class Array {
    friend class Snapshot;
    T* _elements = nullptr;
    uint32_t _capacity = 0;
    uint32_t _length = 0;

  public:
    uint32_t length() const { return _length; }
    T& operator[](uint32_t index) const { return _elements[index]; }
  };

private:
  Recording& _recording;
  const Content _content;
  Memory _memory;
  Snapshot* _next;
  Recording::Summary _summary;
  Names::Counts _name_counts;
  Array<Sample> _samples;
  Array<Sites::Site> _sites;
  Array<Sites::Survivors> _survivors;
  uint32_t _first_list_length; // of the two that _samples may come from
  uint32_t _oldest_garbage;
  uint32_t _copied[4];

  const Blocks<Sample>& first_list() const;
  bool measure();
  template <typename T> bool reserve(Array<T>& array);
  template <typename T> void release(Array<T>& array);
  bool copy(size_t bytes);

public:
  Snapshot(Recording& recording, Content content);
  ~Snapshot();

  // False if there is no memory. A Java thread should be blocked.
  bool take();

  Recording& recording() const { return _recording; }
  const Recording::Summary& summary() const { return _summary; }
  const Names::Counts& name_counts() const { return _name_counts; }
  const Array<Sites::Site>& sites() const { return _sites; }
  const Array<Sites::Survivors>& survivors() const { return _survivors; }

  // Recent garbage comes newest first.
  uint32_t sample_count() const { return _samples.length(); }
  Sample& sample(uint32_t index) const {
    const uint32_t count = sample_count();
    return _samples[_content == Content::recent_garbage ? (_oldest_garbage + count - 1 - index) % count : index];
  }

  uint32_t age_of(const Sample& sample) const { return is_live() ? _summary.samples.age_of(sample) : sample.age_base; }
  // The clock of samples is coarse, and may lag the start.
  jlong time_of(const Sample& sample) const { return MAX2(sample.time, _summary.start_nanos); }
  bool is_live() const { return _content == Content::live || _content == Content::live_and_sites; }
};

#endif // SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERSNAPSHOT_HPP
