// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.offheap;

import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;

/**
 * Calls of malloc where a sampler must neither wait nor walk the stack. To fill an array is to
 * allocate two blocks for each element, and to free one of them at once.
 */
public final class Hazards {
  public static final String SOURCE = "libHeapSamplerHazards.so";

  static {
    System.loadLibrary("HeapSamplerHazards");
  }

  private Hazards() {}

  /** Threads that the JVM does not know fill equal parts of the array. */
  public static native void fillUnattached(long[] blocks, long size, int threads);

  public static native void freeUnattached(long[] blocks);

  /** A thread fills one half while it is attached with no Java frame, and the other afterwards. */
  public static native void fillAroundAttachment(long[] blocks, long size);

  public static native void fillInCriticalSection(long[] blocks, long size);

  /** Fills the array while the exception is pending. */
  public static native void throwAndFill(long[] blocks, long size, RuntimeException exception);

  /** Switches to a stack of the library's own, as a coroutine does. */
  public static native void fillOnOwnStack(long[] blocks, long size);

  /** Waits for a collection's pause, and returns whether it could fill the array within it. */
  public static native boolean fillInNextPause(long[] blocks, long size);

  /** Holds the library's lock, and gives {@link #lockTaker} time to want it. */
  public static native void fillUnderWantedLock(long[] blocks, long size);

  /** Takes and releases the library's lock in a critical downcall. */
  public static Runnable lockTaker() {
    NativeFunction take =
        Downcalls.to(
            SymbolLookup.loaderLookup().findOrThrow("heapsampler_take_lock"),
            Linker.Option.critical(false));
    return () -> take.call(0, 0);
  }

  /** The child frees the block, allocates and exits. Returns its status as waitpid gives it. */
  public static native int forkAndAllocate(long inherited);

  public static native int errnoAfterMallocAndFree(int before, long size);
}
