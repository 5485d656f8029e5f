// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.pprof;

import java.util.List;
import org.heapsampler.profile.Label;
import org.jspecify.annotations.Nullable;

/**
 * The keys and units of a sample's labels, in order. A profile has only a few different lists of
 * them, so its samples share these objects and keep just one number for each label. That number is
 * the value of a numeric label, or the index of a text label's string.
 */
final class LabelKeys {
  private final String[] keys;

  /** A text label has null here. */
  private final @Nullable String[] units;

  private final List<String> strings;

  LabelKeys(String[] keys, @Nullable String[] units, List<String> strings) {
    this.keys = keys;
    this.units = units;
    this.strings = strings;
  }

  int size() {
    return keys.length;
  }

  int lastIndexOf(String key) {
    int index = keys.length - 1;
    while (index >= 0 && !keys[index].equals(key)) {
      index--;
    }
    return index;
  }

  boolean isText(int index) {
    return units[index] == null;
  }

  String text(long number) {
    return strings.get((int) number);
  }

  Label label(int index, long number) {
    String unit = units[index];
    return unit == null
        ? new Label.Text(keys[index], text(number))
        : new Label.Numeric(keys[index], number, unit);
  }
}
