// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package jdk.test.whitebox;

import org.jspecify.annotations.NullMarked;

/**
 * The few entries of HotSpot's testing interface that the benchmark needs. HotSpot binds them by
 * name, under {@code -XX:+WhiteBoxAPI}, if this class is on the boot class path.
 */
@NullMarked
public final class WhiteBox {
  public static final WhiteBox VM = new WhiteBox();

  static {
    registerNatives();
  }

  private WhiteBox() {}

  private static native void registerNatives();

  public native void youngGC();

  public native void forceSafepoint();

  public native void setBooleanVMFlag(String name, boolean value);

  public native void setSizeTVMFlag(String name, long value);
}
