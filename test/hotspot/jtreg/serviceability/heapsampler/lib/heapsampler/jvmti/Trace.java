// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.jvmti;

import java.util.List;

/** A {@code jvmtiStackTrace}. */
public record Trace(
    long envId,
    long framesAddress,
    List<CallFrame> frames,
    long size,
    long threadId,
    String classSignature,
    double weight,
    int gcAge,
    long sampleId,
    long allocationTime) {

  public CallFrame top() {
    return frames.getFirst();
  }

  public List<String> methodNames() {
    return frames.stream().map(CallFrame::methodName).toList();
  }
}
