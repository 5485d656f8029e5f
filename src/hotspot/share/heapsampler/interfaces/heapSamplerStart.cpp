// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/census/heapSamplerCensusRecording.hpp"
#include "heapsampler/heap/heapSamplerHeapRecording.hpp"
#include "heapsampler/interfaces/heapSamplerStart.hpp"
#include "heapsampler/native/heapSamplerNativeRecording.hpp"
#include "heapsampler/output/heapSamplerFiles.hpp"
#include "heapsampler/output/heapSamplerOutputs.hpp"
#include "heapsampler/output/heapSamplerTimer.hpp"
#include "heapsampler/recording/heapSamplerControl.hpp"

namespace heapsampler {

static Recording* create_of_kind(const Settings& settings) {
  switch (settings.kind) {
    case Kind::heap:   return HeapRecording::create(settings);
    case Kind::native: return NativeRecording::create(settings);
    case Kind::census: return CensusRecording::create(settings);
  }
  ShouldNotReachHere();
  return nullptr;
}

static Recording* create(const Settings& settings, Error& error) {
  Files::check_at_start(settings, error);
  if (!error.is_set() && settings.needs_timer()) {
    Timer::start(error);
  }
  if (error.is_set()) {
    return nullptr;
  }
  if (Recording* const recording = create_of_kind(settings)) {
    if (Outputs* const outputs = new Outputs(recording->settings())) {
      recording->attach(outputs);
      return recording;
    }
    Registry::unpin(recording);
  }
  error.set(Error::memory, "There is no memory for another recording. Close one, or raise -XX:HeapSamplingMaxMemory.");
  return nullptr;
}

void Start::recordings(const Settings* settings, uint count, Error& error) {
  Control::start(settings, count, create, error);
  Timer::wake();
}

} // namespace heapsampler
