// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.jvmti;

/** Allocations and calls through JNI. */
public final class Jni {
  static {
    System.loadLibrary("HeapSamplerJni");
  }

  private Jni() {}

  /** The address of this thread's {@code JNIEnv}. */
  public static native long currentEnv();

  /** Makes an instance and runs no constructor. */
  public static native Object allocObject(Class<?> type);

  public static native Object newArray(Class<?> element, int length);

  public static native long newGlobalRef(Object object);

  public static native void deleteGlobalRef(long reference);

  /** Runs the task above a native frame, which pins a virtual thread. */
  public static native void call(Runnable task);

  /**
   * Waits for a native thread that attaches, allocates an empty array with no Java frame on its
   * stack, runs the task and detaches.
   */
  public static native void callAttached(Class<?> element, Runnable task);
}
