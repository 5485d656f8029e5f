// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.probe;

import jdk.test.whitebox.WhiteBox;

/**
 * Sets {@code -XX:TLABSize} and {@code -XX:ResizeTLAB} in a running JVM. A thread reads the size
 * when it starts, so only later threads are affected.
 */
public final class Tlabs {
  /** The end of a TLAB that HotSpot leaves unused for C2's prefetching, on x86-64. */
  private static final int RESERVE = 576;

  private Tlabs() {}

  /** Makes each new thread take a TLAB for every {@code bytes} that it allocates. */
  public static void refillEvery(int bytes) {
    WhiteBox.VM.setBooleanVMFlag("ResizeTLAB", false);
    WhiteBox.VM.setSizeTVMFlag("TLABSize", (long) bytes + RESERVE);
  }

  public static void restore() {
    WhiteBox.VM.setSizeTVMFlag("TLABSize", 0);
    WhiteBox.VM.setBooleanVMFlag("ResizeTLAB", true);
  }
}
