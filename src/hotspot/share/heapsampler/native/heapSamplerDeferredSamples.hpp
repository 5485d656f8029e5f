// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERDEFERREDSAMPLES_HPP
#define SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERDEFERREDSAMPLES_HPP

#include "heapsampler/native/heapSamplerNativeSample.hpp"
#include "heapsampler/native/heapSamplerNativeThread.hpp"
#include "heapsampler/utilities/heapSamplerBlocks.hpp"

class JavaThread;

namespace heapsampler {

class NativeRecording;

// The samples of one thread that wait for their stack, because it could not be walked at the time; see StackAccess.
// A thread's Java stack stays the same while it is in native code. So the walk is made up for at its next sample,
// or when it next processes its poll, which it does before any Java frame changes.
class DeferredSamples {
  struct Waiting {
    uint64_t recording_id;
    NativeSample sample;
  };

  Blocks<Waiting> _waiting;

  DeferredSamples();

public:
  // False if there is no room.
  static bool add(NativeThread& thread, JavaThread* java_thread, const NativeRecording& recording, const NativeSample& sample);

  // Whether any thread has such samples. It is right for the current one.
  static bool may_exist();

  // The thread must be in the VM.
  static void take_all(NativeThread& thread, JavaThread* java_thread);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_NATIVE_HEAPSAMPLERDEFERREDSAMPLES_HPP
