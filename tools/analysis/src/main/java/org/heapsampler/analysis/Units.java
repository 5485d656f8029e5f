// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import org.heapsampler.api.SampleType;

/** Writes quantities for people, the same way in every locale. */
public final class Units {
  private static final String[] BYTE_UNITS = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};

  private Units() {}

  /** Returns a size to three digits, such as {@code 1.50 MiB}. */
  public static String bytes(long bytes) {
    double scaled = bytes;
    int unit = 0;
    while (Math.abs(scaled) >= 999.5) {
      scaled /= 1024;
      unit++;
    }
    return unit == 0 ? bytes + " B" : threeDigits(scaled) + " " + BYTE_UNITS[unit];
  }

  /** Returns a number with its thousands separated, such as {@code 12,345}. */
  public static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  /** Returns a size or a count, whichever the type measures. */
  public static String of(SampleType type, long value) {
    return type.countsBytes() ? bytes(value) : count(value);
  }

  /** Returns a size or a count for each operation, such as {@code 24.0 B/op}. */
  public static String perOperation(SampleType type, double value) {
    if (Math.abs(value) >= 999.5) {
      return of(type, Math.round(value)) + "/op";
    }
    String number =
        Math.abs(value) >= 1
            ? threeDigits(value)
            : new BigDecimal(value).round(new MathContext(3)).stripTrailingZeros().toPlainString();
    return number + (type.countsBytes() ? " B/op" : "/op");
  }

  /** Returns a length of time in its largest unit, such as {@code 2.50 min}. */
  public static String millis(long millis) {
    if (millis < 1000) {
      return millis + " ms";
    }
    double seconds = millis / 1000.0;
    if (seconds < 120) {
      return threeDigits(seconds) + " s";
    }
    if (seconds < 120 * 60) {
      return threeDigits(seconds / 60) + " min";
    }
    double hours = seconds / 3600;
    return hours < 48 ? threeDigits(hours) + " h" : threeDigits(hours / 24) + " d";
  }

  /** Returns a share such as {@code 12.5%}, or nothing if the whole is 0. */
  public static String percent(long part, long whole) {
    return whole == 0 ? "" : String.format(Locale.ROOT, "%.1f%%", 100.0 * part / whole);
  }

  private static String threeDigits(double value) {
    double size = Math.abs(value);
    return String.format(
        Locale.ROOT, size < 9.995 ? "%.2f" : size < 99.95 ? "%.1f" : "%.0f", value);
  }
}
