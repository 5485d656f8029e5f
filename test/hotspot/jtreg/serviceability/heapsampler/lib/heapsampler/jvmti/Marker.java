// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.jvmti;

import java.lang.ref.Reference;

/** A class that only the tests allocate, so that they know how many there are. */
public final class Marker implements Cloneable {
  /** Keeps the compiler from removing an allocation. */
  public static volatile Object sink;

  /** Allocates markers that are garbage at once. */
  public static void waste(int count) {
    for (int i = 0; i < count; i++) {
      sink = new Marker();
    }
    sink = null;
  }

  /** Allocates arrays of markers that are garbage at once. */
  public static void wasteArrays(int count, int length) {
    for (int i = 0; i < count; i++) {
      sink = new Marker[length];
    }
    sink = null;
  }

  /** Allocates markers that live as long as the result. */
  public static Object[] keep(int count) {
    Object[] kept = new Object[count];
    for (int i = 0; i < count; i++) {
      kept[i] = new Marker();
    }
    return kept;
  }

  /** A test that has failed before it gets here needs the object no longer. */
  @SuppressWarnings("ReachabilityFenceUsage")
  public static void keepUntilHere(Object object) {
    Reference.reachabilityFence(object);
  }

  @Override
  public Marker clone() {
    try {
      return (Marker) super.clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
