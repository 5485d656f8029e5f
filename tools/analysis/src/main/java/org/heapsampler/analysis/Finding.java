// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Why a pile is suspected.
 *
 * @param isStrong whether that is enough to act on
 * @param reasons each a clause
 */
record Finding(boolean isStrong, List<String> reasons) {
  static Optional<Finding> of(boolean isStrong, String reason) {
    return Optional.of(new Finding(isStrong, List.of(reason)));
  }

  static Optional<Finding> both(Optional<Finding> first, Optional<Finding> second) {
    return Stream.concat(first.stream(), second.stream())
        .reduce(
            (a, b) ->
                new Finding(
                    a.isStrong || b.isStrong,
                    Stream.concat(a.reasons.stream(), b.reasons.stream()).toList()));
  }

  Finding atMost(boolean strength) {
    return new Finding(isStrong && strength, reasons);
  }

  /** Returns this with one more reason, and this strength. */
  Finding with(boolean strength, String reason) {
    return new Finding(strength, Stream.concat(reasons.stream(), Stream.of(reason)).toList());
  }
}
