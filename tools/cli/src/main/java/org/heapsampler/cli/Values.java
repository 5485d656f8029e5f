// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of options as people type them, whatever the letter case or spacing. */
final class Values {
  private static final Pattern QUANTITY = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+) *(\\D*)");
  private static final Map<String, Long> MILLIS =
      Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "min", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
  private static final Map<String, Long> BYTES =
      Map.of("", 1L, "k", 1L << 10, "m", 1L << 20, "g", 1L << 30, "t", 1L << 40);

  private Values() {}

  static <E extends Enum<E>> E choice(Class<E> type, String text) {
    E[] choices = type.getEnumConstants();
    return Arrays.stream(choices)
        .filter(choice -> choice.name().equalsIgnoreCase(text.strip().replace('-', '_')))
        .findAny()
        .orElseThrow(
            () -> refusal(text, "one of " + Arrays.toString(choices).toLowerCase(Locale.ROOT)));
  }

  static Duration duration(String text) {
    long millis = quantity(text, text, MILLIS, "a time with its unit, such as 30s, 5m or 1.5h");
    if (millis == 0) {
      throw refusal(text, "a time above 0");
    }
    return Duration.ofMillis(millis);
  }

  static long bytes(String text) {
    String bare = text.strip().replaceFirst("(?i)i?b$", "");
    return quantity(text, bare, BYTES, "a size, such as 512k, 10m or 1.5g");
  }

  /** Returns a percentage in millionths, so that it is a whole number. */
  static long millionths(String text) {
    return quantity(text, text, Map.of("%", 10_000L), "a percentage, such as 5% or 0.5%");
  }

  static TypeConversionException refusal(String text, String expected) {
    return new TypeConversionException("'" + text + "' is not " + expected);
  }

  private static long quantity(
      String typed, String text, Map<String, Long> units, String expected) {
    Matcher parts = QUANTITY.matcher(text.strip().toLowerCase(Locale.ROOT));
    Long unit = parts.matches() ? units.get(parts.group(2)) : null;
    if (unit == null) {
      throw refusal(typed, expected);
    }
    BigDecimal value = new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(unit));
    // A rate of 0.4 must not pass for 0, which means every allocation.
    if (value.toBigInteger().bitLength() > 52 || (value.signum() > 0 && value.longValue() == 0)) {
      throw refusal(typed, expected);
    }
    return value.longValue();
  }
}
