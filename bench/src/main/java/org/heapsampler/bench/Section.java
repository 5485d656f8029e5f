// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import java.util.List;

/** One part of the benchmark. {@link Main} lists them all. */
interface Section {
  /** The word that selects this section on the command line. */
  String name();

  /** The words that each select only a part of this section. */
  default List<String> parts() {
    return List.of();
  }

  /** Measures, and adds the figures to {@link Bench#report()}. */
  void run(Bench bench) throws Exception;

  /** Whether to skip this section on a JDK without the sampler. */
  default boolean needsSampler() {
    return true;
  }
}
