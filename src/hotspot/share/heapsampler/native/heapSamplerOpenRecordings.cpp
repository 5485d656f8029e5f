// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/native/heapSamplerNativeRecording.hpp"
#include "heapsampler/native/heapSamplerOpenRecordings.hpp"
#include "heapsampler/recording/heapSamplerControl.hpp"
#include "utilities/count_trailing_zeros.hpp"
#include "utilities/spinYield.hpp"

namespace heapsampler {

static_assert(NativeSample::tag_count >= 2 * max_recordings, "a closed recording keeps its tag while it is pinned");

OpenRecordings::Users OpenRecordings::_users[] = {};
NativeRecording* volatile OpenRecordings::_recordings[] = {};
volatile uint OpenRecordings::_taken_tags = 0;
volatile uint OpenRecordings::_sampling_tags = 0;

bool OpenRecordings::take_tag(uint& tag) {
  Control::assert_locked();
  tag = count_trailing_zeros(~Atomic::load_acquire(&_taken_tags));
  if (tag < tag_count) {
    Atomic::fetch_then_or(&_taken_tags, 1u << tag);
  }
  return tag < tag_count;
}

void OpenRecordings::return_tag(uint tag) {
  Atomic::fetch_then_and(&_taken_tags, ~(1u << tag));
}

// New users have stopped coming, so each count reaches zero.
void OpenRecordings::wait_for_users(uint tag) {
  OrderAccess::fence();
  for (Users& users : _users) {
    for (SpinYield spinner; Atomic::load_acquire(&users.of_tag[tag]) != 0;) {
      spinner.wait();
    }
  }
}

void OpenRecordings::begin_sampling(NativeRecording& recording) {
  Control::assert_locked();
  Atomic::release_store(&_recordings[recording.tag()], &recording);
  Atomic::fetch_then_or(&_sampling_tags, 1u << recording.tag());
}

void OpenRecordings::end_sampling(uint tag) {
  Control::assert_locked();
  Atomic::fetch_then_and(&_sampling_tags, ~(1u << tag));
  wait_for_users(tag);
}

void OpenRecordings::close(uint tag) {
  Control::assert_locked();
  assert(!is_sampling(tag), "end_sampling() comes first");
  Atomic::release_store(&_recordings[tag], (NativeRecording*)nullptr);
  wait_for_users(tag);
}

bool OpenRecordings::is_any_open() {
  Control::assert_locked();
  bool is_open = false;
  for (NativeRecording* const recording : _recordings) {
    is_open |= recording != nullptr;
  }
  return is_open;
}

uint64_t OpenRecordings::least_rate() {
  Control::assert_locked();
  uint64_t rate = UINT64_MAX;
  for (uint tag = 0; tag < tag_count; tag++) {
    rate = is_sampling(tag) ? MIN2(rate, _recordings[tag]->settings().rate) : rate;
  }
  return rate;
}

} // namespace heapsampler
