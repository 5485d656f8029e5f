// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.profile;

/** A fact about one row of a profile. A row may have several labels with the same key. */
public sealed interface Label {
  /** Returns the label's name, such as {@code class}. */
  String key();

  /** A label whose value is a text. */
  record Text(String key, String value) implements Label {}

  /** A label whose value is a number. The unit is empty if the profile states none. */
  record Numeric(String key, long value, String unit) implements Label {}
}
