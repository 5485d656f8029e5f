// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.profilers;

/** The least that an agent on {@code SampledObjectAlloc} can do; see callbackAgent.c. */
@SuppressWarnings("restricted")
final class CallbackAgentSession implements Session {
  static {
    System.loadLibrary("callbackAgent");
  }

  private final int rate;

  CallbackAgentSession(int rate) {
    this.rate = rate;
    start(rate);
  }

  private static native void start(int rate);

  private static native long count(long objectBytes, boolean liveOnly);

  @Override
  public native void stop();

  @Override
  public native long samples();

  @Override
  public double bytes(ArrayKind kind) {
    return (double) count(kind.bytes(), false) * kind.bytesPerSample(rate);
  }

  @Override
  public double liveBytes(ArrayKind kind) {
    return (double) count(kind.bytes(), true) * kind.bytesPerSample(rate);
  }

  @Override
  public native void close();
}
