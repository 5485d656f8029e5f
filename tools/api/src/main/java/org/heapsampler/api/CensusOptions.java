// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.time.Duration;

/**
 * The options of {@code jcmd HeapSampler.census}. Immutable: each method returns a changed copy.
 */
public final class CensusOptions {
  private final Arguments arguments;

  private CensusOptions(Arguments arguments) {
    this.arguments = arguments;
  }

  /** Returns the JVM's defaults: the census runs to its end, however long the pause. */
  public static CensusOptions defaults() {
    return new CensusOptions(Arguments.NONE);
  }

  /** Sets the longest pause. If it ends the census, the comment {@code paths_missing} says so. */
  public CensusOptions pathsLimit(Duration limit) {
    return new CensusOptions(arguments.with("pathslimit", limit));
  }

  Arguments arguments() {
    return arguments;
  }

  @Override
  public String toString() {
    return arguments.toString();
  }
}
