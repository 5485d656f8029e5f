// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;

/** Collects the whole heap. */
public final class Heap {
  /** False on Epsilon. */
  public static final boolean COLLECTS = !Boolean.getBoolean("collectsNothing");

  private static final class Canary {}

  private Heap() {}

  /** Returns after a whole-heap collection that began after the call has ended. */
  public static void collect() {
    markOnce();
    System.gc();
  }

  /**
   * Returns once a whole-heap collection has finished marking; it may still be running.
   *
   * <p>Generational Shenandoah may answer {@code System.gc()} with a young cycle that it was about
   * to start anyway. Only a whole-heap collection unloads a class.
   */
  public static void markOnce() {
    Reference<?> canary = new WeakReference<>(Loader.copyOf(Canary.class));
    Check.eventually(
        () -> {
          System.gc();
          return !COLLECTS || canary.refersTo(null);
        },
        "a whole-heap collection");
  }
}
