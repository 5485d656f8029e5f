// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.time.Duration;

/** The options of {@code jcmd HeapSampler.dump}. Immutable: each method returns a changed copy. */
public final class DumpOptions {
  private final Arguments arguments;

  private DumpOptions(Arguments arguments) {
    this.arguments = arguments;
  }

  /**
   * Returns the JVM's defaults. For a heap recording they are a whole-heap collection first, and no
   * paths. A census recording needs no collection, and refuses {@link #paths}. A native recording
   * never collects, and refuses both.
   */
  public static DumpOptions defaults() {
    return new DumpOptions(Arguments.NONE);
  }

  /** Sets whether a whole-heap collection runs first. Without one, no Java thread is stopped. */
  public DumpOptions gc(boolean collect) {
    return new DumpOptions(arguments.with("gc", Boolean.toString(collect)));
  }

  /** Sets whether to find what keeps each reachable sample alive. The search pauses the JVM. */
  public DumpOptions paths(boolean find) {
    return new DumpOptions(arguments.with("paths", Boolean.toString(find)));
  }

  /** Sets the longest pause for the search for paths. */
  public DumpOptions pathsLimit(Duration limit) {
    return new DumpOptions(arguments.with("pathslimit", limit));
  }

  Arguments arguments() {
    return arguments;
  }

  @Override
  public String toString() {
    return arguments.toString();
  }
}
