// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/heap/heapSamplerSnapshot.hpp"
#include "heapsampler/utilities/heapSamplerBlocking.hpp"

namespace heapsampler {

Snapshot::Snapshot(HeapRecording& recording, Content content) :
  _recording(recording),
  _content(content),
  _summary(),
  _name_counts(),
  _oldest_garbage(0) {}

// Calls f(copy, source) for each list that this content needs.
template <typename F>
void Snapshot::for_each_part(F f) {
  Samples& samples = _recording._samples;
  if (is_live()) {
    f(_first_samples, samples.old());
    f(_young_samples, samples.young());
  } else {
    f(_first_samples, _content == Content::recent_garbage ? samples.garbage().recent() : samples.garbage().subset());
  }
  if (_content == Content::live_and_sites) {
    f(_sites, _recording._sites.totals());
    f(_survivors, samples.survivors().totals());
  }
}

Snapshot::~Snapshot() {
  Blocking::run([&] { for_each_part([](auto& copy, auto&) { copy.release(); }); });
}

// If this is true, the snapshot can show the present moment.
bool Snapshot::has_room() {
  _recording.finish_sweep();
  bool has_room = true;
  for_each_part([&](auto& copy, auto& source) { has_room &= copy.has_room_for(source); });
  return has_room;
}

bool Snapshot::take() {
  assert_holds_up_no_safepoint();
  FairLock& lock = _recording.lock();
  _recording.empty_lanes();
  for (lock.lock(); !has_room(); lock.lock()) {
    lock.unlock();
    bool has_memory = true;
    for_each_part([&](auto& copy, auto&) { has_memory = has_memory && copy.make_room(); });
    if (!has_memory) {
      return false;
    }
  }

  _summary = _recording.summary_locked();
  _oldest_garbage = _recording._samples.garbage().oldest_recent();
  for_each_part([](auto& copy, auto& source) { copy.begin(source); });
  for_each_part([&](auto& copy, auto&) {
    while (copy.advance()) {
      lock.let_waiters_in();
    }
  });
  lock.unlock();

  _name_counts = _recording.names().counts();
  return true;
}

} // namespace heapsampler
