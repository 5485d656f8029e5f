// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Assertions. */
public final class Check {
  /** Only a failing test waits this long. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private Check() {}

  public static void that(boolean condition, String failure) {
    if (!condition) {
      throw new AssertionError(failure);
    }
  }

  public static void equal(long expected, long actual, String what) {
    between(expected, expected, actual, what);
  }

  public static void equal(Object expected, Object actual, String what) {
    if (!Objects.equals(expected, actual)) {
      throw new AssertionError(what + ": expected <" + expected + ">, was <" + actual + ">");
    }
  }

  public static void atLeast(long least, long actual, String what) {
    between(least, Long.MAX_VALUE, actual, what);
  }

  public static void atMost(long most, long actual, String what) {
    between(Long.MIN_VALUE, most, actual, what);
  }

  public static void between(long least, long most, long actual, String what) {
    if (actual < least || actual > most) {
      throw new AssertionError(what + ": " + actual + " is outside " + least + ".." + most);
    }
  }

  public static void contains(String text, String... parts) {
    for (String part : parts) {
      that(text.contains(part), "<" + part + "> is missing from <" + text + ">");
    }
  }

  public static void lacks(String text, String part) {
    that(!text.contains(part), "<" + part + "> is in <" + text + ">");
  }

  public static void matches(String regex, String text) {
    that(text.matches(regex), "<" + text + "> does not match " + regex);
  }

  public static <K, V> V present(Map<K, V> map, K key) {
    V value = map.get(key);
    if (value == null) {
      throw new AssertionError("no entry for " + key);
    }
    return value;
  }

  /** Waits for a condition, so that a slow machine makes a test slow and not wrong. */
  public static void eventually(BooleanSupplier condition, String what) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      that(System.nanoTime() - start < PATIENCE.toNanos(), "never happened: " + what);
      LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
    }
  }
}
