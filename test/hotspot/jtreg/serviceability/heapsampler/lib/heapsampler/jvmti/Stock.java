// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.jvmti;

/** JVMTI functions that every JVM has. */
public final class Stock {
  static {
    System.loadLibrary("HeapSamplerStock");
    initialize();
  }

  private Stock() {}

  private static native void initialize();

  /** Must come before {@link #redefine} and {@link #retransform}. */
  public static native void allowRedefinition();

  public static native void redefine(Class<?> type, byte[] classFile);

  public static native void retransform(Class<?> type, byte[] classFile);

  public static native long time();

  public static native long sizeOf(Object object);

  public static native void forceGarbageCollection();

  /** The instances that {@code IterateThroughHeap} visits. */
  public static native int countInHeap(Class<?> type);

  /** The references to instances that {@code FollowReferences} reports. */
  public static native int countReferencesTo(Class<?> type);

  /** A frame as {@code GetMethodName}, {@code GetLineNumberTable} and their like describe it. */
  public static native CallFrame describe(long methodId, int bci);
}
