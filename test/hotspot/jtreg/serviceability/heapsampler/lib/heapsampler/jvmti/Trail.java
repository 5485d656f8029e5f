// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.jvmti;

import heapsampler.Row;
import heapsampler.Rows;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Allocations that check their own stacks, at any rate. The bits of a code choose between the calls
 * {@code zero} and {@code one}, and the same code is the size of the array at the trail's end.
 */
public final class Trail {
  /** The element class of the array at a trail's end. */
  public static final class End {
    private End() {}
  }

  private static final int BITS = 5;
  public static final int CODES = 1 << BITS;

  /** So many elements set two sizes apart at any alignment up to 16 bytes. */
  private static final int STEP = 4;

  /** Measured on another class, so that there is no array of ends but at a trail's end. */
  private static final long[] SIZES =
      IntStream.range(0, CODES).mapToLong(code -> Stock.sizeOf(new Object[STEP * code])).toArray();

  private Trail() {}

  public static long size(int code) {
    return SIZES[code];
  }

  /** Walks every trail so many times. */
  public static void walkAll(int times) {
    for (int i = 0; i < times * CODES; i++) {
      walk(i % CODES, null);
    }
  }

  /** Runs the step, if there is one, at the deepest point and just before the allocation. */
  public static void walk(int code, Runnable step) {
    Marker.sink = fork(code, BITS, step);
  }

  public static Object fork(int code, int bitsLeft, Runnable step) {
    if (bitsLeft == 0) {
      if (step != null) {
        step.run();
      }
      return new End[STEP * code];
    }
    int next = bitsLeft - 1;
    return (code >> next & 1) == 0 ? zero(code, next, step) : one(code, next, step);
  }

  public static Object zero(int code, int bitsLeft, Runnable step) {
    return fork(code, bitsLeft, step);
  }

  public static Object one(int code, int bitsLeft, Runnable step) {
    return fork(code, bitsLeft, step);
  }

  /** Checks the stack of each trail's end, and returns those samples. */
  public static Traces verify(Traces traces) {
    Traces ends = traces.of(End[].class);
    for (Trace trace : ends.list()) {
      verify(trace.methodNames(), trace.size());
    }
    return ends;
  }

  /** Checks the stack of each trail's end, and returns those rows. */
  public static Rows verify(Rows rows) {
    Rows ends = rows.ofClass(End[].class.getTypeName());
    for (Row row : ends.list()) {
      List<String> methods =
          row.names().stream().map(name -> name.substring(name.lastIndexOf('.') + 1)).toList();
      if (!methods.getLast().equals("[folded]")) {
        verify(methods, row.number("bytes"));
      }
    }
    return ends;
  }

  private static void verify(List<String> methods, long size) {
    int code = 0;
    boolean wellFormed = methods.size() > 2 * BITS + 1;
    for (int bit = 0; wellFormed && bit < BITS; bit++) {
      String turn = methods.get(2 * bit + 1);
      code |= turn.equals("one") ? 1 << bit : 0;
      wellFormed =
          methods.get(2 * bit).equals("fork") && (turn.equals("one") || turn.equals("zero"));
    }
    if (!wellFormed
        || !methods.subList(2 * BITS, 2 * BITS + 2).equals(List.of("fork", "walk"))
        || SIZES[code] != size) {
      throw new AssertionError("wrong stack for a trail's end of " + size + " bytes: " + methods);
    }
  }
}
